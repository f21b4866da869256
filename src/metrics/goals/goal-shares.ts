import { selectUsers } from "../../store/filters.js";
import type { Reader } from "../../store/reader.js";
import { TOTALS } from "../../store/rollups/user-weeks.js";
import { readCoverage } from "../coverage/coverage.js";
import { findSurface, scanTimelines } from "../weeks/surface.js";
import { describeWeek, seriesWeeks, type SeriesQuestion, type SeriesWeek } from "../weeks/week-range.js";
import { goalCounts } from "./goal-features.js";
import { nearestCluster, type Goal, type GoalModel } from "./goal-model.js";

export interface GoalWeek extends SeriesWeek {
  userWeeks: number;
  shares: { index: number; goal: Goal | null; userWeeks: number; share: number | null }[];
}

/** How each week's user-weeks divide among the model's clusters. */
export async function goalShares(
  reader: Reader,
  model: GoalModel,
  question: SeriesQuestion,
): Promise<GoalWeek[]> {
  const weeks = await seriesWeeks(reader, question);
  const coverage = await readCoverage(reader);
  if (weeks.length === 0) return [];
  const surface = await findSurface(reader, model.surface);
  const tallies = weeks.map(() => new Int32Array(model.clusters.length));
  await scanTimelines(reader, surface, await selectUsers(reader, question.users), (user, timeline) => {
    const { words } = timeline;
    const end = timeline.seek(weeks[0] + weeks.length);
    for (let at = timeline.seek(weeks[0]); at < end; at += TOTALS.size) {
      const counts = goalCounts(words, at);
      const week = words[at + TOTALS.week];
      if (counts && (question.admits?.(user, week, true) ?? true))
        tallies[week - weeks[0]][nearestCluster(model, counts)]++;
    }
  });
  return weeks.map((week, position) => {
    const tally = tallies[position];
    const userWeeks = tally.reduce((sum, count) => sum + count, 0);
    return {
      ...describeWeek(coverage, week),
      userWeeks,
      shares: model.clusters.map(({ index, goal }) => ({
        index,
        goal,
        userWeeks: tally[index],
        share: userWeeks > 0 ? tally[index] / userWeeks : null,
      })),
    };
  });
}
