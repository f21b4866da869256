import normalQuantile from "@stdlib/stats-base-dists-normal-quantile";
import { sequentialWidth } from "../../stats/inference/sequential.js";

export const DEFAULT_POWER = 0.8;

/** The true difference, in standard errors, that a test whose interval has this half-width finds with this chance. */
export function detectable(width: number, power = DEFAULT_POWER): number {
  return width + normalQuantile(power, 0, 1);
}

/** The users in each of two variants that it takes to find a difference of `effect` deviations. */
export function usersNeeded(
  effect: number,
  alpha: number,
  power: number,
): { fixed: number; sequential: number } {
  const forWidth = (width: number): number => Math.ceil(2 * (detectable(width, power) / effect) ** 2);
  const fixed = forWidth(normalQuantile(1 - alpha / 2, 0, 1));
  // The sequential width depends on the users, but the interval itself only narrows as they grow.
  const isEnough = (users: number): boolean => forWidth(sequentialWidth(2 * users, alpha)) <= users;
  let [tooFew, enough] = [fixed - 1, fixed];
  while (!isEnough(enough)) [tooFew, enough] = [enough, 2 * enough];
  while (enough - tooFew > Math.max(1, enough * 1e-12)) {
    const middle = Math.floor((tooFew + enough) / 2);
    if (isEnough(middle)) enough = middle;
    else tooFew = middle;
  }
  return { fixed, sequential: enough };
}
