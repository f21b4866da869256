import { quantile } from "../../stats/inference/quantile.js";
import type { Observations } from "./estimate.js";

/** Lowers the values above a percentile of all variants' values to it. A ratio has no value per user, and stays. */
export function capOutliers(observations: Observations, percentile: number): Observations {
  if (observations.kind === "ratio") return observations;
  const { values: y, cap } = capped(observations.y, percentile);
  if (observations.kind === "mean") return { ...observations, y, cap };
  return { ...observations, y, cap, x: capped(observations.x, percentile).values };
}

/** The percentile is among the values above the floor. Among all, it would flatten an amount that few users have. */
function capped(values: Float64Array, percentile: number): { values: Float64Array; cap: number } {
  const sorted = values.filter((value) => !Number.isNaN(value)).sort();
  const floor = floorOf(sorted);
  const firstAbove = sorted.findIndex((value) => value > floor);
  const cap = firstAbove < 0 ? floor : quantile(sorted.subarray(firstAbove), percentile / 100);
  return { values: values.map((value) => (value > cap ? cap : value)), cap };
}

/** The lowest value, or 0 where most users have that: one refund must not bring all who spent nothing back in. */
function floorOf(sorted: Float64Array): number {
  const zeros = sorted.lastIndexOf(0) - sorted.indexOf(0) + Number(sorted.includes(0));
  return zeros > sorted.length / 2 ? 0 : (sorted.at(0) ?? NaN);
}
