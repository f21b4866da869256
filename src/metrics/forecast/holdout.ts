import { logLoss } from "../../stats/regression/logistic.js";
import { calibrate, countUsers, meanOf, type Calibration } from "../fitting/calibration.js";
import type { RepeatPlays } from "./repeat-plays.js";

export interface Holdout {
  plays: number;
  users: number;
  logLoss: number;
  baselines: { overallRate: number; exposureCurve: number; historyRate: number };
  /** The share by which the log loss is below the best baseline's. */
  improvement: number;
  calibration: Calibration<"plays">;
}

const BINS = 10;

/** The baseline's exposure curve pools all exposures from this one on. */
const LAST_EXPOSURE = 200;

/** Each point of that curve starts with this many plays at the overall rate, which steadies points with few plays. */
const CURVE_PRIOR = 10;

/** The same for the baseline of a history's own rate. Whichever does best on the training rows is used. */
const HISTORY_PRIORS = [1, 2, 4, 8, 16, 32, 64];

type Chance = (row: number) => number;

/** Scores `chance` on the `test` rows, beside three baselines that learn from the `training` rows. */
export function scoreHoldout(
  table: RepeatPlays,
  training: number[],
  test: number[],
  chance: Chance,
): Holdout {
  const { outcomes, plays, listens, users } = table;
  const loss = (rows: number[], of: Chance): number => meanOf(rows, (row) => logLoss(outcomes[row], of(row)));
  const rate = meanOf(training, (row) => outcomes[row]);
  const smoothed = HISTORY_PRIORS.map(
    (prior) => (row: number) => (listens[row] + prior * rate) / (plays[row] + prior),
  );
  const losses = smoothed.map((candidate) => loss(training, candidate));
  const baselines = {
    overallRate: loss(test, () => rate),
    exposureCurve: loss(test, pooledCurve(table, training, rate)),
    historyRate: loss(test, smoothed[losses.indexOf(Math.min(...losses))]),
  };
  const chances = new Float64Array(outcomes.length);
  const bins = Array.from({ length: BINS }, (): number[] => []);
  for (const row of test) {
    chances[row] = chance(row);
    bins[Math.min(BINS - 1, Math.floor(BINS * chances[row]))].push(row);
  }
  const filled = bins.filter((bin) => bin.length > 0);
  const own = loss(test, (row) => chances[row]);
  return {
    plays: test.length,
    users: countUsers(test, users),
    logLoss: own,
    baselines,
    improvement: 1 - own / Math.min(...Object.values(baselines)),
    calibration: calibrate(filled, "plays", { predictions: chances, observations: outcomes, users }),
  };
}

function pooledCurve({ outcomes, plays }: RepeatPlays, rows: number[], rate: number): Chance {
  const pointOf = (row: number): number => Math.min(plays[row], LAST_EXPOSURE - 1);
  const listens = new Float64Array(LAST_EXPOSURE).fill(CURVE_PRIOR * rate);
  const trials = new Float64Array(LAST_EXPOSURE).fill(CURVE_PRIOR);
  for (const row of rows) {
    listens[pointOf(row)] += outcomes[row];
    trials[pointOf(row)]++;
  }
  return (row) => listens[pointOf(row)] / trials[pointOf(row)];
}
