import betaCdf from "@stdlib/stats-base-dists-beta-cdf";
import betaQuantile from "@stdlib/stats-base-dists-beta-quantile";
import type { Interval } from "./interval.js";

/**
 * The exact interval for the chance of a success (Clopper and Pearson, 1934).
 *
 * @example exactInterval(65, 99) // 0.554 to 0.749
 */
export function exactInterval(successes: number, trials: number): Interval {
  const failures = trials - successes;
  return {
    lower: successes === 0 ? 0 : betaQuantile(0.025, successes, failures + 1),
    upper: failures === 0 ? 1 : betaQuantile(0.975, successes + 1, failures),
  };
}

/** The chance of at least this many successes, when each trial has the chance p. */
export function binomialTail(successes: number, trials: number, p: number): number {
  return successes === 0 ? 1 : betaCdf(p, successes, trials - successes + 1);
}
