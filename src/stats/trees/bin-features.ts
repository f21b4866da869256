import { firstAtLeast } from "../../runtime/collections/first-at-least.js";
import { ABOVE_ALL, type FeatureRows } from "./forest.js";

const MOST_BINS = 64;

/** Features as small whole numbers. Every column's bins are numbered in one sequence, so one histogram serves all. */
export interface Binned {
  /**
   * The number of columns plus one. The extra column is all missing, and fills up a pass over four columns at a time.
   */
  width: number;
  /** Each row's bin in each column, `width` numbers for each row. */
  bins: Uint16Array;
  /** Each column's first bin, which is for missing values, and at the end the number of bins. */
  starts: number[];
  /** The highest value of each bin. */
  thresholds: number[];
}

/** Cuts each column at its quantiles, halfway between neighbouring values. */
export function binFeatures({ features, columns, targets }: FeatureRows): Binned {
  const width = columns + 1;
  const bins = new Uint16Array(width * targets.length);
  const starts = [0];
  const thresholds: number[] = [];
  for (let column = 0; column < width; column++) {
    const values = targets.map((_, row) => (column < columns ? features[row * columns + column] : NaN));
    const cuts = cutPoints(values.slice().sort());
    values.forEach((value, row) => {
      bins[row * width + column] = starts[column] + (Number.isNaN(value) ? 0 : 1 + firstAtLeast(cuts, value));
    });
    starts.push(thresholds.push(NaN, ...cuts));
  }
  return { width, bins, starts, thresholds };
}

/** Missing values sort last. */
function cutPoints(sorted: Float64Array): number[] {
  const present = sorted.findLastIndex((value) => !Number.isNaN(value)) + 1;
  const cuts: number[] = [];
  for (let i = 1, binStart = 0; i < present; i++) {
    const evenShare = (present - binStart) / (MOST_BINS - cuts.length);
    if (sorted[i] === sorted[i - 1] || i - binStart < evenShare) continue;
    cuts.push((sorted[i - 1] + sorted[i]) / 2);
    binStart = i;
  }
  return [...cuts, ABOVE_ALL];
}
