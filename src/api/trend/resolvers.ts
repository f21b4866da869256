import { Arg, Args, Ctx, Query, Resolver } from "type-graphql";
import { trend } from "../../metrics/trend/trend.js";
import { UsersArg, type UserFilter } from "../catalog/filters.js";
import type { Context } from "../context.js";
import { SeriesArgs, SurfaceArg } from "../weeks/arguments.js";
import { MetricInput } from "./metric-input.js";
import { TrendPoint } from "./types.js";

@Resolver()
export class TrendResolver {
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
