import { MEASURES, SIGNALS } from "../../store/events/signals.js";
import { goalCounts } from "../goals/goal-features.js";
import { squaredDistances, type GoalCentres } from "../goals/goal-model.js";
import type { WeeklyRecord } from "../weeks/weekly-record.js";

export const FEATURE_GROUPS = ["CLUSTER", "NORMALIZED", "MAX", "SUM"] as const;
export type FeatureGroup = (typeof FEATURE_GROUPS)[number];

/** For each column of `weekFeatures`, the position of its group. */
export function groupOfColumns({ centres }: GoalCentres): number[] {
  return [centres.length, SIGNALS.length, MEASURES, MEASURES].flatMap((columns, group) =>
    Array<number>(columns).fill(group),
  );
}

/**
 * The distance to each goal centre, each signal's zScore, and each signal's and love's highest count on one
 * track and total. They use the week itself and the baseline as of `baselineWeek`, and nothing later.
 */
export function weekFeatures(
  goals: GoalCentres,
  record: WeeklyRecord,
  week: number,
  baselineWeek = week,
): number[] {
  const counts = goalCounts(record.totals, record.totals.find(week));
  const features = counts ? squaredDistances(goals, counts).map(Math.sqrt) : goals.centres.map(() => NaN);
  for (let signal = 0; signal < SIGNALS.length; signal++) {
    features.push(record.zScore(week, signal, record.baseline(baselineWeek, signal)));
  }
  for (let measure = 0; measure < MEASURES; measure++) features.push(record.highest(week, measure));
  for (let measure = 0; measure < MEASURES; measure++) features.push(record.total(week, measure));
  return features;
}
