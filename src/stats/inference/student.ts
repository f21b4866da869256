import tCdf from "@stdlib/stats-base-dists-t-cdf";
import tQuantile from "@stdlib/stats-base-dists-t-quantile";

/** The 97.5% point of the standard normal distribution. */
export const Z = 1.959963984540054;

/** The multiplier of a standard error that gives a 95% interval. */
export function criticalT(degreesOfFreedom: number): number {
  return tQuantile(0.975, degreesOfFreedom);
}

/** Two-sided. */
export function pValueOfT(t: number, degreesOfFreedom: number): number {
  return 2 * tCdf(-Math.abs(t), degreesOfFreedom);
}
