import { solveSymmetric } from "../linear/cholesky.js";
import type { SparseRows } from "../linear/sparse-rows.js";

export interface LogisticData {
  /** Within a row, columns ascend. */
  predictors: SparseRows;
  /** 1 or 0, by row. */
  outcomes: ArrayLike<number>;
  /** The rows to fit on. */
  rows: Iterable<number>;
  /** A known part of each row's log odds. */
  offsets?: ArrayLike<number>;
}

const MOST_STEPS = 100;

/** Newton's decrement. The last step is still taken, and leaves about the square of this. */
const CONVERGED = 1e-4;

export function sigmoid(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

export function logit(p: number): number {
  return Math.log(p / (1 - p));
}

/** The negative log likelihood of an outcome, 1 or 0, that was given the chance p of being 1. */
export function logLoss(outcome: number, p: number): number {
  return -Math.log(outcome === 1 ? p : 1 - p);
}

export function linearPredictor(
  { starts, columns, values }: SparseRows,
  row: number,
  b: ArrayLike<number>,
): number {
  let sum = 0;
  for (let entry = starts[row]; entry < starts[row + 1]; entry++) sum += b[columns[entry]] * values[entry];
  return sum;
}

/**
 * Ridge logistic regression: minimises the summed log loss plus penalty |b|² / 2, by Newton's method from
 * `start`. A step that raises the loss is halved. The penalty keeps the minimum finite on separated data.
 */
export function fitLogistic(data: LogisticData, penalty: number, start: number[]): number[] {
  let [b, accepted, lowest] = [start, start, Infinity];
  for (let step = 0; step < MOST_STEPS; step++) {
    const { loss, score, information } = derivatives(data, penalty, b);
    if (!(loss <= lowest)) {
      b = b.map((value, i) => (value + accepted[i]) / 2);
      continue;
    }
    [accepted, lowest] = [b, loss];
    const decrement = solveSymmetric(information, score);
    b = b.map((value, i) => value + score[i]);
    if (decrement < CONVERGED) return b;
  }
  return accepted;
}

function derivatives(
  { predictors, outcomes, rows, offsets }: LogisticData,
  penalty: number,
  coefficients: number[],
): { loss: number; score: Float64Array; information: Float64Array } {
  const { starts, columns, values } = predictors;
  const b = Float64Array.from(coefficients);
  const score = b.map((value) => -penalty * value);
  const information = new Float64Array(b.length * b.length);
  for (let i = 0; i < b.length; i++) information[i * b.length + i] = penalty;
  let loss = coefficients.reduce((sum, value) => sum + (penalty * value * value) / 2, 0);
  for (const row of rows) {
    const p = sigmoid(linearPredictor(predictors, row, b) + (offsets?.[row] ?? 0));
    loss += logLoss(outcomes[row], p);
    const residual = outcomes[row] - p;
    for (let i = starts[row], first = i, end = starts[row + 1]; i < end; i++) {
      score[columns[i]] += residual * values[i];
      const weighted = p * (1 - p) * values[i];
      for (let j = first, at = columns[i] * b.length; j <= i; j++)
        information[at + columns[j]] += weighted * values[j];
    }
  }
  return { loss, score, information };
}
