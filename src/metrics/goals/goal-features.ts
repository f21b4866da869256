import type { WeekTotals } from "../../engine/layout/week-totals.js";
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
