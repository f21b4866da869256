import type { WeekTotals } from "../../engine/layout/week-totals.js";
import { clusterOfWeek, type GoalCentres } from "./goal-features.js";

/** How far back a user's goal is looked for: as far as a baseline goes. */
const GOAL_WEEKS = 8;

/** The labels of a model's clusters, and last that of the users who have no earlier goal. */
export function goalLabels(clusters: { goal: string | null; index: number }[]): string[] {
  return [...clusters.map(({ goal, index }) => goal ?? `cluster ${index}`), "no earlier week"];
}

/**
 * A function that gives a user's commonest cluster in the weeks before a week. In a tie the latest wins. With no such
 * week, it is the number after the last cluster's. The week itself is left out, since its goal follows from the very
 * counts that are being compared.
 */
export function earlierGoals(model: GoalCentres, totals: WeekTotals): (week: number) => number {
  const clusters = new Map<number, number | null>();
  return (week) => {
    const votes = new Array<number>(model.centres.length + 1).fill(0);
    let commonest = model.centres.length;
    for (let earlier = week - GOAL_WEEKS; earlier < week; earlier++) {
      if (totals.find(earlier) < 0) continue;
      if (!clusters.has(earlier)) clusters.set(earlier, clusterOfWeek(model, totals, earlier));
      const cluster = clusters.get(earlier) ?? null;
      if (cluster !== null && ++votes[cluster] >= votes[commonest]) commonest = cluster;
    }
    return commonest;
  };
}
