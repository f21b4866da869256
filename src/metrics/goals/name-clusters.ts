import { squaredDistance } from "../../stats/clustering/k-means.js";
import { DIMENSIONS, goalFeatures, UNSCALED, type GoalCounts } from "./goal-features.js";
import type { Goal } from "./goal-model.js";

/** What a cluster's shares must show to carry each goal's name, and the goal's typical shares. */
const GOALS: { goal: Goal; fits: (shares: GoalCounts) => boolean; typical: GoalCounts }[] = [
  {
    goal: "BACKGROUND",
    fits: ([listens, skips]) => listens >= 0.5 && skips <= listens / 3,
    typical: [0.88, 0.1, 0.01, 0.01],
  },
  {
    goal: "NOW_AND_LATER",
    fits: ([listens, skips, saves]) => listens >= 0.25 && skips >= 0.05 && saves >= 0.05,
    typical: [0.5, 0.28, 0.18, 0.04],
  },
  {
    goal: "FIND_FOR_LATER",
    fits: ([listens, skips, saves]) => skips > listens && saves >= 0.05,
    typical: [0.12, 0.62, 0.22, 0.04],
  },
  {
    goal: "ENGAGE",
    fits: ([, , , downstream]) => downstream >= 0.15,
    typical: [0.35, 0.12, 0.08, 0.45],
  },
];

/** Names clusters by their mean counts. The closest fits are named first, and a goal names at most one cluster. */
export function nameClusters(profiles: GoalCounts[]): (Goal | null)[] {
  const matches = profiles.flatMap((profile, cluster) => {
    const total = profile.reduce((sum, count) => sum + count);
    const shares = profile.map((count) => count / total) as GoalCounts;
    const point = goalFeatures(profile, UNSCALED);
    return GOALS.filter(({ fits }) => fits(shares)).map(({ goal, typical }) => {
      const distance = squaredDistance(point, 0, goalFeatures(typical, UNSCALED), 0, DIMENSIONS);
      return { cluster, goal, distance };
    });
  });
  const names = profiles.map((): Goal | null => null);
  for (const { cluster, goal } of matches.sort((a, b) => a.distance - b.distance)) {
    if (!names.includes(goal)) names[cluster] ??= goal;
  }
  return names;
}
