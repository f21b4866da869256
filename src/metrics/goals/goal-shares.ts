import { startOfWeek } from "../../runtime/calendar.js";
import type { Reader } from "../../store/db/reader.js";
import { readCoverage } from "../coverage/coverage.js";
import { reduceSeries } from "../weeks/reduce-series.js";
import { findSurface } from "../weeks/surface.js";
import { describeWeek, seriesWeeks, type SeriesQuestion, type SeriesWeek } from "../weeks/week-range.js";
import type { Goal, GoalModel } from "./goal-model.js";
import { TALLY_GOALS } from "./goal-weeks.js";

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
  const { centres, means, factors } = model;
  const span = { first: weeks[0], last: weeks[weeks.length - 1] };
  const counting = { ...span, surface: surface.key, model: { centres, means, factors } };
  const partials = await reduceSeries(reader, TALLY_GOALS, counting, weeks.map(startOfWeek), question);

  return weeks.map((week, position) => {
    const tally = centres.map((_, index) =>
      partials.reduce((sum, { tallies }) => sum + tallies[position][index], 0),
    );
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
