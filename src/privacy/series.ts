import type { GoalModel } from "../metrics/goals/goal-model.js";
import { goalShares, type GoalWeek } from "../metrics/goals/goal-shares.js";
import { trend, type TrendPoint, type TrendQuestion } from "../metrics/trend/trend.js";
import type { WeekTurnout } from "../metrics/weeks/roll.js";
import type { SeriesQuestion, SeriesWeek } from "../metrics/weeks/week-range.js";
import { KeySet } from "../runtime/collections/key-set.js";
import { traitsOfFilter } from "./asked-traits.js";
import { requirePublicMetrics } from "./metrics.js";
import { isTooFew, type PublicView, type Screened } from "./rule.js";
import { requirePublicSurface } from "./surfaces.js";
import { readUserBlocks, Turnout } from "./user-blocks.js";

export async function publicTrend(
  view: PublicView,
  question: TrendQuestion,
): Promise<Screened<TrendPoint>[]> {
  await requirePublicSurface(view.reader, question.surface);
  await requirePublicMetrics(view, [question.metric]);
  return publicSeries(
    view,
    question,
    (some) => trend(view.reader, { ...question, ...some }),
    // Idle users add only zeros to a mean, so the active users alone must be enough as well.
    ({ users, activeUsers }) => [users, activeUsers],
  );
}

export function publicGoalShares(
  view: PublicView,
  model: GoalModel,
  question: SeriesQuestion,
): Promise<Screened<GoalWeek>[]> {
  return publicSeries(
    view,
    question,
    (some) => goalShares(view.reader, model, { ...question, ...some }),
    // One count could be worked out from the rest, so the whole week is hidden with it.
    ({ shares }) => shares.map(({ userWeeks }) => userWeeks),
    { shares: [] },
  );
}

/**
 * A week is hidden if any of its headcounts is too few. Who takes part differs from week to week, so a filtered
 * series is run twice: over everyone to find that out, and then over the blocks that each week can show.
 */
async function publicSeries<Week extends SeriesWeek & { start?: string }>(
  view: PublicView,
  { users }: SeriesQuestion,
  run: (some: Pick<SeriesQuestion, "users" | "onlyIn" | "onTurnout">) => Promise<Week[]>,
  headcountsOf: (week: Week) => number[],
  emptied: object = {},
): Promise<Screened<Week>[]> {
  const screen = (point: Week, mayHaveLost: boolean): Screened<Week> => {
    const { start, week, complete, settled } = point;
    const counts = headcountsOf(point);
    const hidden = counts.some(isTooFew) || (mayHaveLost && counts.every((count) => count === 0));
    return hidden ? { start, week, complete, settled, ...emptied, hidden } : point;
  };
  const traits = await traitsOfFilter(view, users);
  if (traits.length === 0) return (await run({})).map((point) => screen(point, false));

  const blocks = await readUserBlocks(view.reader);
  const turnouts = new Map<number, Turnout>();
  const onTurnout = (position: number, { contributors, others }: WeekTurnout): void => {
    if (contributors.length + others.length === 0) return;
    const turnout = turnouts.get(position) ?? new Turnout(blocks);
    for (const user of contributors) turnout.add(user, true);
    for (const user of others) turnout.add(user, false);
    turnouts.set(position, turnout);
  };
  await run({ users: null, onTurnout });
  const onlyIn = (position: number): KeySet =>
    turnouts.has(position) ? blocks.usersShowing(traits, turnouts.get(position)) : new KeySet([]);
  const points = await run({ onlyIn });
  return points.map((point, position) => screen(point, turnouts.has(position)));
}
