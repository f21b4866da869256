import { outcomeOf, visitHistories, type TimedLog } from "../play-log/play-log.js";

/** All that is known just before a repeat play. */
export interface Moment {
  standing: Standing;
  familiarity: number;
  /** Since the history's last play. */
  gapHours: number;
  receptiveness: number;
}

/** Takes a row of predictors. Columns ascend, and those left out are 0. */
export interface PredictorRow {
  add: (column: number, value: number) => void;
}

/** The logs of some gaps in hours. A gap's effect is a broken line with corners at these, one for each last outcome. */
export const KNOTS = [1 / 360, 1 / 60, 1 / 12, 1, 8, 16, 24, 36, 72, 24 * 14, 24 * 90, 24 * 730].map(
  Math.log,
);

/** The first column of each term. */
export const COLUMN = {
  intercept: 0,
  distance: 1,
  repeats: 3,
  receptiveness: 6,
  recent: 7,
  lasting: 8,
  gaps: 9,
} as const;

export const COLUMNS = COLUMN.gaps + 2 * KNOTS.length;
export const MOST_IN_A_ROW = COLUMN.gaps + 2;

/** The earlier plays, on a scale from -1 to 1. It stops at the horizon: a parabola says nothing beyond its data. */
export function repeatsOf(plays: number, { horizon }: Norms): number {
  return 2 * Math.min(plays / horizon, 1) - 1;
}

/**
 * Adds the terms by which repetition itself acts. One is a parabola in the user's distance from the track, which
 * shrinks as familiarity grows. The other is a parabola in the count of plays, as an exposure curve has, with the
 * count's log so that the first few plays can matter most.
 */
export function addRepetition(row: PredictorRow, repeats: number, familiarity: number): void {
  const distance = 1 - 2 * Math.log(1 + familiarity);
  row.add(COLUMN.distance, distance);
  row.add(COLUMN.distance + 1, distance * distance);
  row.add(COLUMN.repeats, repeats);
  row.add(COLUMN.repeats + 1, repeats * repeats);
  row.add(COLUMN.repeats + 2, Math.log(1 + repeats));
}

/** The one definition of the model's predictors, for fitting and for forecasting. */
export function addPredictors(
  row: PredictorRow,
  { standing, familiarity, gapHours, receptiveness }: Moment,
  norms: Norms,
): void {
  row.add(COLUMN.intercept, 1);
  addRepetition(row, repeatsOf(standing.plays, norms), familiarity);
  row.add(COLUMN.receptiveness, receptiveness);
  row.add(COLUMN.recent, standing.recentSum / (standing.recentWeight + 1));
  row.add(COLUMN.lasting, standing.lastingSum / (standing.lastingWeight + 2));

  // The gap is shared between the two knots around it, by how near it is to each.
  const gap = Math.min(Math.max(Math.log(gapHours), KNOTS[0]), KNOTS[KNOTS.length - 1]);
  let knot = 0;
  while (KNOTS[knot + 1] < gap) knot++;
  const along = (gap - KNOTS[knot]) / (KNOTS[knot + 1] - KNOTS[knot]);
  const column = COLUMN.gaps + standing.last * KNOTS.length + knot;
  row.add(column, 1 - along);
  row.add(column + 1, along);
}

/** How much of a past outcome's weight is left after each further play. */
const [RECENT_FADE, LASTING_FADE] = [0.7, 0.93];

/** A history's outcomes so far, as two fading averages. The sums are of each outcome less the log's listen rate. */
export interface Standing {
  plays: number;
  /** 1 for a listen, 0 for a skip. */
  last: number;
  recentSum: number;
  recentWeight: number;
  lastingSum: number;
  lastingWeight: number;
}

export const UNPLAYED: Standing = {
  plays: 0,
  last: 0,
  recentSum: 0,
  recentWeight: 0,
  lastingSum: 0,
  lastingWeight: 0,
};

/** The standing after one more play. */
export function after(standing: Standing, outcome: number, listenRate: number): Standing {
  return {
    plays: standing.plays + 1,
    last: outcome,
    recentSum: RECENT_FADE * standing.recentSum + outcome - listenRate,
    recentWeight: RECENT_FADE * standing.recentWeight + 1,
    lastingSum: LASTING_FADE * standing.lastingSum + outcome - listenRate,
    lastingWeight: LASTING_FADE * standing.lastingWeight + 1,
  };
}

/** What is usual in a log. Predictors are measured against it. */
export interface Norms {
  listenRate: number;
  /** The exposure at or before which 99% of the repeat plays happen, but at most 200. */
  horizon: number;
}

const FARTHEST = 200;

export function normsBefore(log: TimedLog, time: number): Norms {
  const byExposure = Array<number>(FARTHEST + 1).fill(0);
  let [listens, plays] = [0, 0];
  visitHistories(log, (_user, history, times) => {
    for (let play = 0; times[play] < time; play++, plays++) {
      listens += outcomeOf(history, play);
      byExposure[Math.min(play + 1, FARTHEST)]++;
    }
  });
  let [horizon, beyond] = [FARTHEST, 0];
  while (horizon > 2 && (beyond += byExposure[horizon]) <= 0.01 * (plays - byExposure[1])) horizon--;
  return { listenRate: listens / plays, horizon };
}
