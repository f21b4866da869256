import type { WeekTotals } from "../../engine/layout/week-totals.js";
import { squaredDistance } from "../../stats/clustering/k-means.js";
import { ModelKind } from "../../store/models/model-kind.js";
import { alignGoalFeatures, nameGoalFeatures } from "./feature-names.js";
import { DIMENSIONS, goalCounts, goalFeatures, type GoalCounts, type Scaling } from "./goal-features.js";

export type Goal = "BACKGROUND" | "NOW_AND_LATER" | "FIND_FOR_LATER" | "ENGAGE";

export interface GoalCentres extends Scaling {
  centres: number[][];
}

export interface Cluster {
  index: number;
  goal: Goal | null;
  userWeeks: number;
  share: number;
  /** Mean counts a week. */
  profile: { listens: number; skips: number; saves: number; downstream: number };
}

export interface GoalModel extends GoalCentres {
  surface: string | null;
  userWeeks: number;
  inertia: number;
  silhouette: number | null;
  /** Largest first. */
  clusters: Cluster[];
  /** The distinct users behind each cluster. */
  users: number[];
}

export const GOAL_MODELS = new ModelKind<GoalModel>("goals", {
  name: nameGoalFeatures,
  align: alignGoalFeatures,
});

/** The squared distance from a week to each centre. */
export function squaredDistances(model: GoalCentres, counts: GoalCounts): number[] {
  const features = goalFeatures(counts, model);
  return model.centres.map((centre) => squaredDistance(features, 0, centre, 0, DIMENSIONS));
}

/** The index of the nearest centre. */
export function nearestCluster(model: GoalCentres, counts: GoalCounts): number {
  const distances = squaredDistances(model, counts);
  let nearest = 0;
  for (let index = 1; index < distances.length; index++)
    if (distances[index] < distances[nearest]) nearest = index;
  return nearest;
}

/** The index of the week's cluster, or null if its four counts are all 0. */
export function clusterOfWeek(model: GoalCentres, totals: WeekTotals, week: number): number | null {
  const counts = goalCounts(totals, totals.find(week));
  return counts && nearestCluster(model, counts);
}
