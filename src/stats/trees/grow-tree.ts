import type { Binned } from "./bin-features.js";
import { ABOVE_ALL, BRANCHES, type Branch, type Tree } from "./forest.js";

const LEARNING_RATE = 0.05;
const FEWEST_ROWS = 20;

/** The L2 penalty on a leaf's value, in rows. */
const LAMBDA = 10;

const NO_SPLIT: Branch = { column: 0, threshold: ABOVE_ALL, missingGoesRight: false, gain: 0, rightShare: 0 };

/** For each bin, the sum of its rows' residuals and then their number. */
type Histogram = Float64Array;

/**
 * One regression tree on the residuals, grown on histograms (Chen and Guestrin, 2016; Ke and others, 2017).
 * It splits only on `usable` columns, reorders `rows`, and takes its own predictions off their residuals.
 */
export function growTree(binned: Binned, residuals: Float64Array, rows: Int32Array, usable: number[]): Tree {
  const tree: Tree = { branches: new Array<Branch>(BRANCHES), leaves: new Array<number>(BRANCHES + 1) };
  const grow = (node: number, own: Int32Array, histogram: Histogram | null): void => {
    if (node >= BRANCHES) {
      tree.leaves[node - BRANCHES] = settleLeaf(residuals, own);
      return;
    }
    const split = histogram && bestSplit(binned, histogram, usable);
    tree.branches[node] = split?.branch ?? NO_SPLIT;
    const boundary = split ? partition(binned, own, split.branch, split.bin) : own.length;
    const sides = [own.subarray(0, boundary), own.subarray(boundary)];
    const histograms: (Histogram | null)[] = [null, null];
    if (split && 2 * node + 1 < BRANCHES) {
      // Only the smaller side's rows are counted. The larger side's histogram is the parent's minus that one.
      const smaller = Number(sides[1].length < sides[0].length);
      const counted = histogramOf(binned, residuals, sides[smaller], usable);
      for (let at = 0; at < counted.length; at++) histogram[at] -= counted[at];
      [histograms[smaller], histograms[1 - smaller]] = [counted, histogram];
    }
    for (const side of [0, 1]) grow(2 * node + 1 + side, sides[side], histograms[side]);
  };
  grow(0, rows, histogramOf(binned, residuals, rows, usable));
  return tree;
}

/** The leaf's value, which is also taken off its rows' residuals. */
function settleLeaf(residuals: Float64Array, rows: Int32Array): number {
  let sum = 0;
  for (let i = 0; i < rows.length; i++) sum += residuals[rows[i]];
  const value = (LEARNING_RATE * sum) / (rows.length + LAMBDA);
  for (let i = 0; i < rows.length; i++) residuals[rows[i]] -= value;
  return value;
}

/**
 * Sums the residuals by bin. Each pass over the rows takes four columns, written out: an inner loop over the columns
 * takes three times as long.
 */
function histogramOf(
  { bins, width, starts }: Binned,
  residuals: Float64Array,
  rows: Int32Array,
  usable: number[],
): Histogram {
  const histogram = new Float64Array(2 * starts[width]);
  for (let next = 0; next < usable.length; next += 4) {
    const column = (offset: number): number => usable.at(next + offset) ?? width - 1;
    const a = column(0);
    const b = column(1);
    const c = column(2);
    const d = column(3);
    for (let i = 0; i < rows.length; i++) {
      const first = rows[i] * width;
      const residual = residuals[rows[i]];
      addRow(histogram, bins[first + a], residual);
      addRow(histogram, bins[first + b], residual);
      addRow(histogram, bins[first + c], residual);
      addRow(histogram, bins[first + d], residual);
    }
  }
  return histogram;
}

function addRow(histogram: Histogram, bin: number, residual: number): void {
  histogram[2 * bin] += residual;
  histogram[2 * bin + 1]++;
}

/** Tries every threshold, with the missing values on either side. */
function bestSplit(
  { starts, thresholds }: Binned,
  histogram: Histogram,
  usable: number[],
): { branch: Branch; bin: number } | null {
  let sum = 0;
  let count = 0;
  for (let bin = starts[usable[0]]; bin < starts[usable[0] + 1]; bin++) {
    sum += histogram[2 * bin];
    count += histogram[2 * bin + 1];
  }
  const unsplit = sum ** 2 / (count + LAMBDA);
  let best: { branch: Branch; bin: number } | null = null;
  let mostGain = 1e-12 * unsplit;
  for (const column of usable) {
    const missing = 2 * starts[column];
    for (const missingGoesRight of histogram[missing + 1] > 0 ? [false, true] : [false]) {
      let leftSum = missingGoesRight ? 0 : histogram[missing];
      let left = missingGoesRight ? 0 : histogram[missing + 1];
      for (let bin = starts[column] + 1; bin < starts[column + 1]; bin++) {
        leftSum += histogram[2 * bin];
        left += histogram[2 * bin + 1];
        const right = count - left;
        if (left < FEWEST_ROWS || right < FEWEST_ROWS) continue;
        const rightSum = sum - leftSum;
        const gain =
          (leftSum * leftSum) / (left + LAMBDA) + (rightSum * rightSum) / (right + LAMBDA) - unsplit;
        if (gain <= mostGain) continue;
        mostGain = gain;
        // Where training saw no missing value, one met later follows the larger side.
        const goesRight = histogram[missing + 1] > 0 ? missingGoesRight : right > left;
        best = {
          bin,
          branch: {
            column,
            threshold: thresholds[bin],
            missingGoesRight: goesRight,
            gain,
            rightShare: right / count,
          },
        };
      }
    }
  }
  return best;
}

/** Moves the rows that go left to the front, and returns their number. */
function partition(
  { bins, width, starts }: Binned,
  rows: Int32Array,
  branch: Branch,
  lastLeftBin: number,
): number {
  const { column } = branch;
  const firstLeftBin = starts[column] + Number(branch.missingGoesRight);
  let boundary = 0;
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    const bin = bins[row * width + column];
    // Every row is swapped to the boundary, which moves on only if the row goes left. That is quicker than an `if`
    // whose outcome is random.
    rows[i] = rows[boundary];
    rows[boundary] = row;
    boundary += +(bin >= firstLeftBin) & +(bin <= lastLeftBin);
  }
  return boundary;
}
