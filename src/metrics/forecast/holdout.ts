import { logLoss } from "../../stats/regression/logistic.js";
import { countUsers, type RepeatPlays } from "./repeat-plays.js";

export interface ChanceBin {
  predicted: number;
  observed: number;
  plays: number;
  users: number;
}

export interface Holdout {
  plays: number;
  users: number;
  logLoss: number;
  baselines: { overallRate: number; exposureCurve: number; historyRate: number };
  /** The share by which the log loss is below the best baseline's. */
  improvement: number;
  calibration: ChanceBin[];
}

const BINS = 10;

/** The baseline curve pools all exposures from this one on, and draws each point to the overall rate by these plays. */
const [LAST_EXPOSURE, CURVE_PRIOR] = [200, 10];

/** The plays at the overall rate that a history may start with. The best on the training rows is used. */
const HISTORY_PRIORS = [1, 2, 4, 8, 16, 32, 64];

type Chance = (row: number) => number;

/** Scores `chance` on the `test` rows, beside three baselines that learn from the `training` rows. */
export function scoreHoldout(
  table: RepeatPlays,
  training: number[],
  test: number[],
  chance: Chance,
): Holdout {
  const { outcomes, plays, listens } = table;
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
  const own = loss(test, chance);
  return {
    plays: test.length,
    users: countUsers(table, test),
    logLoss: own,
    baselines,
    improvement: 1 - own / Math.min(...Object.values(baselines)),
    calibration: calibrate(table, test, chance),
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

function calibrate(table: RepeatPlays, rows: number[], chance: Chance): ChanceBin[] {
  const bins = Array.from({ length: BINS }, (): number[] => []);
  for (const row of rows) bins[Math.min(BINS - 1, Math.floor(BINS * chance(row)))].push(row);
  return bins
    .filter((bin) => bin.length > 0)
    .map((bin) => ({
      predicted: meanOf(bin, chance),
      observed: meanOf(bin, (row) => table.outcomes[row]),
      plays: bin.length,
      users: countUsers(table, bin),
    }));
}

function meanOf(rows: number[], value: (row: number) => number): number {
  return rows.reduce((sum, row) => sum + value(row), 0) / rows.length;
}
