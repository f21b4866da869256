import { Arg, Args, Ctx, Float, Query, Resolver } from "type-graphql";
import { trend } from "../../metrics/trend/trend.js";
import { publicTrend } from "../../privacy/series.js";
import { SeriesArgs, SurfaceArg } from "../arguments.js";
import { UsersArg, type UserFilter } from "../catalog/filters.js";
import type { Context } from "../context.js";
import { SCAN, weekCount } from "../costs.js";
import { Hidden, Optional } from "../fields.js";
import { Interval } from "../interval.js";
import { AggregateType, asked, Policy } from "../policy.js";
import { SafeInt } from "../scalars.js";
import { SeriesWeek } from "../weeks/types.js";
import { MetricInput } from "./metric-input.js";

@AggregateType("A metric in one week.")
class TrendPoint extends SeriesWeek {
  @Optional(
    () => SafeInt,
    "The users in the mean: those who used the surface in this week or the 28 days before it, and have a value. Null if it is hidden.",
  )
  users!: number | null;

  @Optional(() => SafeInt, "The users with any signal in this week. Null if it is hidden.")
  activeUsers!: number | null;

  @Optional(() => Float, "Null if no user has a value.")
  mean!: number | null;

  @Optional(() => Interval, "Student's. Null under two users.")
  interval!: Interval | null;

  @Hidden("its figures are null.")
  hidden?: boolean;
}

@Resolver()
class TrendResolver {
  @Policy({
    access: "aggregates",
    rows: weekCount,
    cost: { each: (scope) => SCAN * (1 + weekCount(scope) / 50) },
    publicly: asked(publicTrend),
  })
  @Query(() => [TrendPoint], {
    description:
      "A metric's mean, week by week, over the users of that week and the 28 days before it. Idle ones count, so driving users away does not raise it.",
  })
  trend(
    @Arg("metric", () => MetricInput, { description: "What to follow." }) metric: MetricInput,
    @SurfaceArg surface: string | null,
    @UsersArg users: UserFilter | null,
    @Args(() => SeriesArgs) { from, to }: SeriesArgs,
    @Ctx() { reader }: Context,
  ): Promise<TrendPoint[]> {
    return trend(reader, { metric, surface, users, from, to });
  }
}

export const TREND = [TrendResolver] as const;
