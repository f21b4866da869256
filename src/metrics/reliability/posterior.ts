import { betaHdi } from "../../stats/inference/beta-hdi.js";
import type { Interval } from "../../stats/inference/interval.js";

export interface Posterior {
  listens: number;
  skips: number;
  mean: number;
  /** Computed only when it is asked for. */
  hdi: () => Interval;
}

/** Beta(prior + listens, prior + skips): what is known of the chance of a listen. */
export function posterior(listens: number, skips: number, prior: number): Posterior {
  const [a, b] = [prior + listens, prior + skips];
  return { listens, skips, mean: a / (a + b), hdi: () => betaHdi(a, b) };
}
