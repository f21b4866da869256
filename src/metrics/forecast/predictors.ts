import type { Norms } from "./norms.js";
import type { Standing } from "./standing.js";

/** All that is known just before a repeat play. */
export interface Moment {
  standing: Standing;
  familiarity: number;
  /** Since the history's last play. */
  gapHours: number;
  readiness: number;
}

/** Takes a row of predictors. Columns ascend, and those left out are 0. */
export interface PredictorRow {
  add: (column: number, value: number) => void;
}

/** The gap's effect is a line through these, in log time: one line after a skip, and one after a listen. */
export const KNOTS = [1 / 360, 1 / 60, 1 / 12, 1, 8, 16, 24, 36, 72, 24 * 14, 24 * 90, 24 * 730].map(
  Math.log,
);

/** Where each term begins. */
export const COLUMN = {
  intercept: 0,
  distance: 1,
  repeats: 3,
  readiness: 6,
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
 * The terms by which repetition itself acts: a parabola in a distance that shrinks as familiarity grows, and one
 * in the count of plays, as an exposure curve has. The count's log lets the first few plays matter most.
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
  { standing, familiarity, gapHours, readiness }: Moment,
  norms: Norms,
): void {
  row.add(COLUMN.intercept, 1);
  addRepetition(row, repeatsOf(standing.plays, norms), familiarity);
  row.add(COLUMN.readiness, readiness);
  row.add(COLUMN.recent, standing.recentSum / (standing.recentWeight + 1));
  row.add(COLUMN.lasting, standing.lastingSum / (standing.lastingWeight + 2));

  const gap = Math.min(Math.max(Math.log(gapHours), KNOTS[0]), KNOTS[KNOTS.length - 1]);
  let knot = 0;
  while (KNOTS[knot + 1] < gap) knot++;
  const along = (gap - KNOTS[knot]) / (KNOTS[knot + 1] - KNOTS[knot]);
  const column = COLUMN.gaps + standing.last * KNOTS.length + knot;
  row.add(column, 1 - along);
  row.add(column + 1, along);
}
