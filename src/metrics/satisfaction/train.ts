import { Random } from "../../runtime/random.js";
import { defineTask } from "../../runtime/task.js";
import { bestTreeCount, boost } from "../../stats/trees/boost.js";
import { compile, type Forest, type FeatureRows } from "../../stats/trees/forest.js";
import { calibrate, countUsers, meanOf } from "../fitting/calibration.js";
import { FEATURE_GROUPS } from "./features.js";
import { withinSurveyed } from "./predictor.js";
import type { Trained } from "./satisfaction-model.js";

export interface Examples extends FeatureRows {
  /** Each row's user, numbered from 0 in order. */
  users: Int32Array;
  groupOfColumn: number[];
  seed: number;
}

const CALIBRATION_BINS = 10;
const FEWEST_IN_A_BIN = 20;

export const TRAIN_SATISFACTION = defineTask(import.meta, trainSatisfaction);

/**
 * Finds the number of trees by early stopping, grows that many on all but the held-out users, and scores the trees on
 * the held-out ones.
 */
export function trainSatisfaction(examples: Examples): Trained {
  const { users, targets, columns, seed } = examples;
  const subsets = splitUsers(users[users.length - 1] + 1, seed);
  const rowsOf = (...wanted: Subset[]): number[] =>
    [...users.keys()].filter((row) => wanted.includes(subsets[users[row]]));
  const examplesOf = (...wanted: Subset[]): FeatureRows => selectRows(examples, rowsOf(...wanted));
  const trees = bestTreeCount(examplesOf("training"), examplesOf("stopping"), seed);
  const forest = boost(examplesOf("training", "stopping"), trees, seed);

  const range = {
    lowest: targets.reduce((a, b) => Math.min(a, b)),
    highest: targets.reduce((a, b) => Math.max(a, b)),
  };
  const predict = compile(forest, columns);
  const heldOut = rowsOf("holdout");
  const predictions = new Float64Array(targets.length);
  for (const row of heldOut) predictions[row] = withinSurveyed(range, predict(featuresOf(examples, row)));
  const bins = equalBins(heldOut, predictions);
  const holdout = {
    responses: heldOut.length,
    users: countUsers(heldOut, users),
    rmse: Math.sqrt(meanOf(heldOut, (row) => (predictions[row] - targets[row]) ** 2)),
    baselineRmse: Math.sqrt(meanOf(heldOut, (row) => (forest.base - targets[row]) ** 2)),
    calibration: calibrate(bins, "responses", { predictions, observations: targets, users }),
  };
  return { forest, ...range, holdout, importance: importanceOf(forest, examples.groupOfColumn) };
}

function featuresOf({ features, columns }: FeatureRows, row: number): Float64Array {
  return features.subarray(row * columns, (row + 1) * columns);
}

function selectRows(table: FeatureRows, rows: number[]): FeatureRows {
  const features = new Float64Array(rows.length * table.columns);
  rows.forEach((row, index) => features.set(featuresOf(table, row), index * table.columns));
  return { features, columns: table.columns, targets: Float64Array.from(rows, (row) => table.targets[row]) };
}

/** Bins of equal size, from the lowest predictions to the highest. */
function equalBins(rows: number[], predictions: Float64Array): number[][] {
  const sorted = rows.toSorted((a, b) => predictions[a] - predictions[b]);
  const bins = Math.max(1, Math.min(CALIBRATION_BINS, Math.floor(sorted.length / FEWEST_IN_A_BIN)));
  const startOf = (bin: number): number => Math.round((bin * sorted.length) / bins);
  return Array.from({ length: bins }, (_, bin) => sorted.slice(startOf(bin), startOf(bin + 1)));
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

type Subset = "training" | "stopping" | "holdout";

/** With fewer, one of the three subsets would have no user. */
export const FEWEST_USERS = 5;

/**
 * Each user's subset, for users numbered from 0: a fifth are held out to score the model, and a fifth of the
 * rest decide when to stop. Splitting responses instead would let the model recognise a user's other weeks.
 */
export function splitUsers(users: number, seed: number): Subset[] {
  const holdout = Math.round(users / 5);
  const stopping = Math.round((users - holdout) / 5);
  const subsets = Array.from({ length: users }, (_, index): Subset =>
    index < holdout ? "holdout" : index < holdout + stopping ? "stopping" : "training",
  );
  return new Random(seed, 1).shuffle(subsets);
}
