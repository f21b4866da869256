import { MEASURES, SIGNALS } from "../../store/events/signals.js";
import { squaredDistances, type GoalCentres, goalCounts } from "../goals/goal-features.js";
import type { WeeklyRecord } from "../weeks/weekly-record.js";

export const FEATURE_GROUPS = ["CLUSTER", "NORMALIZED", "MAX", "SUM"] as const;
export type FeatureGroup = (typeof FEATURE_GROUPS)[number];

/** The name of each column of `weekFeatures`, in order. A feature whose meaning changes needs a new name. */
export function weekFeatureNames({ centres }: GoalCentres): string[] {
  const measures = [...SIGNALS, "LOVE"];
  return [
    ...centres.map((_, cluster) => `distance ${cluster}`),
    ...SIGNALS.map((signal) => `zScore ${signal}`),
    ...measures.map((measure) => `max ${measure}`),
    ...measures.map((measure) => `sum ${measure}`),
  ];
}

/** For each column of `weekFeatures`, the position of its group. */
export function groupOfColumns({ centres }: GoalCentres): number[] {
  return [centres.length, SIGNALS.length, MEASURES, MEASURES].flatMap((columns, group) =>
    Array<number>(columns).fill(group),
  );
}

/**
 * A week's features, in four groups: its distance to each goal centre; each signal's zScore; the highest count that one
 * track has of each signal and of love; and their totals. They use the week itself and the baseline as of
 * `baselineWeek`, and nothing later. Kept predictions depend on what this reads: see `findSlots` in predictor.ts.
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
