import { quantile } from "../../stats/inference/quantile.js";
import type { Observations } from "./estimate.js";

/** Lowers each value that is above a percentile of all variants' values. A ratio has no value per user to cap. */
export function capOutliers(observations: Observations, percentile: number): Observations {
  if (observations.kind === "ratio") return observations;
  const { values: y, cap } = capped(observations.y, percentile);
  // Predictions have no outliers, since they stay within the surveyed range.
  if (observations.kind !== "cuped") return { ...observations, y, cap };
  return { ...observations, y, cap, x: capped(observations.x, percentile).values };
}

/**
 * The percentile is taken among the values above the floor. Taken among all, it could be the floor itself, which
 * would erase an amount that few users have.
 */
function capped(values: Float64Array, percentile: number): { values: Float64Array; cap: number } {
  const sorted = values.filter((value) => !Number.isNaN(value)).sort();
  const floor = floorOf(sorted);
  const firstAbove = sorted.findIndex((value) => value > floor);
  const cap = firstAbove < 0 ? floor : quantile(sorted.subarray(firstAbove), percentile / 100);
  return { values: values.map((value) => (value > cap ? cap : value)), cap };
}

/**
 * The lowest value, or 0 where most users have 0. Otherwise a single refund would become the floor, and everyone who
 * spent nothing would count towards the percentile.
 */
function floorOf(sorted: Float64Array): number {
  const zeros = sorted.lastIndexOf(0) - sorted.indexOf(0) + Number(sorted.includes(0));
  return zeros > sorted.length / 2 ? 0 : (sorted.at(0) ?? NaN);
}
