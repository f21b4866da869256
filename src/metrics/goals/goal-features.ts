import type { WeekTotals } from "../../engine/layout/week-totals.js";
import { squaredDistance } from "../../stats/clustering/k-means.js";
import { SIGNALS } from "../../store/events/signals.js";

/** A week's four counts: listens, skips, saves with playlist adds, and downstream listens. */
export type GoalCounts = [listens: number, skips: number, saves: number, downstream: number];
export const DIMENSIONS = 4;

const [LISTENS, SKIPS, SAVES, ADDS, DOWNSTREAM] = (
  ["LISTENS", "SKIPS", "SAVES", "PLAYLIST_ADDS", "DOWNSTREAM"] as const
).map((signal) => SIGNALS.indexOf(signal));

/** The counts of the week at a place. Null if all four are 0, or if the place is -1, which means an idle week. */
export function goalCounts(totals: WeekTotals, place: number): GoalCounts | null {
  if (place < 0) return null;
  const counts: GoalCounts = [
    totals.total(place, LISTENS),
    totals.total(place, SKIPS),
    totals.total(place, SAVES) + totals.total(place, ADDS),
    totals.total(place, DOWNSTREAM),
  ];
  return counts[0] + counts[1] + counts[2] + counts[3] > 0 ? counts : null;
}

/** How features are standardised. A constant feature has a factor of 0, which drops it. */
export interface Scaling {
  means: number[];
  factors: number[];
}

export const UNSCALED: Scaling = { means: [0, 0, 0, 0], factors: [1, 1, 1, 1] };

/** The square root of each count's share. Counts themselves would cluster weeks by volume, not by goal. */
export function goalFeatures(counts: GoalCounts, { means, factors }: Scaling): number[] {
  const total = counts[0] + counts[1] + counts[2] + counts[3];
  const features = [0, 0, 0, 0];
  for (let d = 0; d < DIMENSIONS; d++) features[d] = (Math.sqrt(counts[d] / total) - means[d]) * factors[d];
  return features;
}

export interface GoalCentres extends Scaling {
  centres: number[][];
}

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
