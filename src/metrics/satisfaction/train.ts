import { defineTask } from "../../runtime/task.js";
import { bestTreeCount, boost } from "../../stats/trees/boost.js";
import { compile, type Forest, type FeatureRows } from "../../stats/trees/forest.js";
import { FEATURE_GROUPS } from "./features.js";
import { withinSurveyed, type CalibrationBin, type Trained } from "./satisfaction-model.js";
import { splitUsers, type Subset } from "./split-users.js";

export interface Examples extends FeatureRows {
  /** Each row's user, numbered from 0 in order. */
  users: Int32Array;
  groupOfColumn: number[];
  seed: number;
}

interface Scored {
  user: number;
  predicted: number;
  observed: number;
}

const CALIBRATION_BINS = 10;
const FEWEST_IN_A_BIN = 20;

export const TRAIN_SATISFACTION = defineTask(import.meta, trainSatisfaction);

/** Finds the number of trees by early stopping, grows that many on all but the held-out users, and scores them on those. */
export function trainSatisfaction(examples: Examples): Trained {
  const { users, targets, columns, seed } = examples;
  const parts = splitUsers(users[users.length - 1] + 1, seed);
  const rowsOf = (...wanted: Subset[]): number[] =>
    [...users.keys()].filter((row) => wanted.includes(parts[users[row]]));
  const trees = bestTreeCount(
    subset(examples, rowsOf("training")),
    subset(examples, rowsOf("stopping")),
    seed,
  );
  const forest = boost(subset(examples, rowsOf("training", "stopping")), trees, seed);

  const range = {
    lowest: targets.reduce((a, b) => Math.min(a, b)),
    highest: targets.reduce((a, b) => Math.max(a, b)),
  };
  const predict = compile(forest, columns);
  const scored = rowsOf("holdout").map((row) => ({
    user: users[row],
    predicted: withinSurveyed(range, predict(featuresOf(examples, row))),
    observed: targets[row],
  }));
  const holdout = {
    responses: scored.length,
    users: countUsers(scored),
    rmse: Math.sqrt(mean(scored, ({ predicted, observed }) => (predicted - observed) ** 2)),
    baselineRmse: Math.sqrt(mean(scored, ({ observed }) => (forest.base - observed) ** 2)),
    calibration: calibrate(scored),
  };
  return { forest, ...range, holdout, importance: importanceOf(forest, examples.groupOfColumn) };
}

function featuresOf({ features, columns }: FeatureRows, row: number): Float64Array {
  return features.subarray(row * columns, (row + 1) * columns);
}

function subset(table: FeatureRows, rows: number[]): FeatureRows {
  const features = new Float64Array(rows.length * table.columns);
  rows.forEach((row, index) => features.set(featuresOf(table, row), index * table.columns));
  return { features, columns: table.columns, targets: Float64Array.from(rows, (row) => table.targets[row]) };
}

function mean(scored: Scored[], value: (response: Scored) => number): number {
  return scored.reduce((sum, response) => sum + value(response), 0) / scored.length;
}

function countUsers(scored: Scored[]): number {
  return new Set(scored.map(({ user }) => user)).size;
}

/** Bins of equal size, from the lowest predictions to the highest. */
function calibrate(scored: Scored[]): CalibrationBin[] {
  const sorted = scored.toSorted((a, b) => a.predicted - b.predicted);
  const bins = Math.max(1, Math.min(CALIBRATION_BINS, Math.floor(sorted.length / FEWEST_IN_A_BIN)));
  return Array.from({ length: bins }, (_, index) => {
    const bin = sorted.slice(
      Math.round((index * sorted.length) / bins),
      Math.round(((index + 1) * sorted.length) / bins),
    );
    return {
      predicted: mean(bin, ({ predicted }) => predicted),
      observed: mean(bin, ({ observed }) => observed),
      responses: bin.length,
      users: countUsers(bin),
    };
  });
}

/** Empty for a model that found nothing to split on. */
function importanceOf({ trees }: Forest, groupOfColumn: number[]): Trained["importance"] {
  const splits = trees.flatMap(({ branches }) => branches).filter(({ gain }) => gain > 0);
  const gainOf = (some: typeof splits): number => some.reduce((sum, { gain }) => sum + gain, 0);
  if (splits.length === 0) return [];
  return FEATURE_GROUPS.map((group, position) => {
    const own = splits.filter(({ column }) => groupOfColumn[column] === position);
    return { group, gain: gainOf(own) / gainOf(splits), weight: own.length / splits.length };
  });
}
