import { Random } from "../../runtime/random.js";
import { binFeatures } from "./bin-features.js";
import { compile, type Forest, type FeatureRows, type Tree } from "./forest.js";
import { growTree } from "./grow-tree.js";

const MOST_TREES = 1000;

/** Training stops after this many trees that do not lower the validation error. */
const PATIENCE = 40;

/** Each tree sees this share of the columns, so that no one feature hides those that resemble it. */
const COLUMN_SHARE = 0.6;

/** Gradient boosting for squared error (Friedman, 2001). */
export function boost(table: FeatureRows, trees: number, seed: number): Forest {
  const base = mean(table.targets);
  const growing = growTrees(table, base, seed);
  return { base, trees: Array.from({ length: trees }, () => growing.next().value) };
}

/** Early stopping: the number of trees at which the error on `validation` is lowest. It can be 0. */
export function bestTreeCount(training: FeatureRows, validation: FeatureRows, seed: number): number {
  const { features, columns, targets } = validation;
  const base = mean(training.targets);
  const rows = Array.from(targets, (_, row) => features.subarray(row * columns, (row + 1) * columns));
  const residuals = targets.map((target) => target - base);
  const growing = growTrees(training, base, seed);
  let best = { count: 0, error: mean(residuals.map((residual) => residual ** 2)) };
  for (let count = 1; count <= Math.min(MOST_TREES, best.count + PATIENCE); count++) {
    const predict = compile({ base: 0, trees: [growing.next().value] }, columns);
    let squares = 0;
    for (let row = 0; row < rows.length; row++) squares += (residuals[row] -= predict(rows[row])) ** 2;
    if (squares / rows.length < best.error) best = { count, error: squares / rows.length };
  }
  return best.count;
}

function* growTrees(table: FeatureRows, base: number, seed: number): Generator<Tree, never> {
  const random = new Random(seed);
  const binned = binFeatures(table);
  const residuals = table.targets.map((target) => target - base);
  const rows = new Int32Array(residuals.length);
  const columns = [...Array(table.columns).keys()];
  for (;;) {
    for (let row = 0; row < rows.length; row++) rows[row] = row;
    const usable = random.shuffle(columns).slice(0, Math.round(COLUMN_SHARE * columns.length));
    yield growTree(binned, residuals, rows, usable);
  }
}

function mean(values: Float64Array): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}
