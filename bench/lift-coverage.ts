import { DAILY_MEAN, DAYS_AFTER, simulateTrial } from "../seeds/skewed-trials.js";
import { estimateGroups } from "../src/metrics/experiments/estimate.js";
import { Random } from "../src/runtime/random.js";
import { compareMeans } from "../src/stats/inference/compare-means.js";
import type { Estimate } from "../src/stats/inference/moments.js";
import { report } from "./timing.js";

/** An added effect gives every treated user as many more events; a multiplied one is in proportion to their habit. */
type Effect = "added" | "multiplied";

/** The share of intervals that cover a planted lift after CUPED, and the share if the adjustment were taken as exact. */
export function liftCoverage(
  experiments: number,
  users: number,
  effect: Effect,
  lift: number,
): { covered: number; ifExact: number } {
  const random = new Random(4);
  const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);
  const covers = ([control, treated]: Estimate[]): number => {
    const found = compareMeans(control, treated);
    return Number(Math.abs(found.lift - lift) <= found.fixed.width * found.relativeError);
  };
  let [covered, ifExact] = [0, 0];
  for (let run = 0; run < experiments; run++) {
    const trial = simulateTrial(random, { users, share: 0.5, lift: effect === "multiplied" ? lift : 0 });
    const added = effect === "added" ? lift * DAILY_MEAN * DAYS_AFTER : 0;
    const y = Float64Array.from(trial, ({ variant, after }) => sum(after) + random.poisson(variant * added));
    const x = Float64Array.from(trial, ({ before }) => sum(before.slice(-4)));
    const variantOf = Int32Array.from(trial, ({ variant }) => variant);
    const estimates = estimateGroups({ kind: "cuped", y, x }, variantOf, 2);
    covered += covers(estimates);
    ifExact += covers(estimates.map(({ n, mean, variance }) => ({ n, mean, variance })));
  }
  return { covered: covered / experiments, ifExact: ifExact / experiments };
}

export function reportLiftCoverage(experiments: number): void {
  for (const effect of ["added", "multiplied"] as const) {
    for (const lift of [0.5, 1]) {
      const { covered, ifExact } = liftCoverage(experiments, 4000, effect, lift);
      report(
        `+${100 * lift}% ${effect}, the lift after CUPED`,
        `covered ${(100 * covered).toFixed(1)}%; with the adjustment taken as exact, ${(100 * ifExact).toFixed(1)}%`,
        { text: "93%", met: covered >= 0.93 },
      );
    }
  }
}
