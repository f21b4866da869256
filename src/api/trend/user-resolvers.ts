import { Arg, Args, Ctx, FieldResolver, Float, Resolver, Root } from "type-graphql";
import { metricWeeks } from "../../metrics/trend/user-trend.js";
import type { UserWeek as Week } from "../../metrics/weeks/user-week.js";
import { seriesWeeks } from "../../metrics/weeks/week-range.js";
import { SeriesArgs, SurfaceArg } from "../arguments.js";
import { User } from "../catalog/types.js";
import type { Context } from "../context.js";
import { SCAN, STATEMENT, weekCount } from "../costs.js";
import { Optional, Required } from "../fields.js";
import { batchedBy, shared } from "../loaders.js";
import { MetricInput } from "../metrics/inputs.js";
import { IndividualType, Policy } from "../policy.js";
import { Day } from "../scalars.js";
import { Baseline, UserWeek } from "../weeks/types.js";

@IndividualType("A metric in one week of one user, raw and against their own habit.")
class MetricWeek {
  @Required(() => Day, "Its Monday.")
  week!: string;

  @Required(() => Boolean, "Whether the log covers all of it.")
  complete!: boolean;

  @Optional(() => Float, "Null for a ratio of nothing, and for satisfaction or a zScore that the week lacks.")
  value!: number | null;

  @Optional(() => Baseline, "Null under two earlier complete weeks, and for a ratio or satisfaction.")
  baseline!: Baseline | null;

  @Optional(
    () => Float,
    "(value - mean) / max(deviation, 1). Null without a baseline, or for an incomplete week.",
  )
  zScore!: number | null;

  @Optional(() => Float, "(value + 1) / (mean + 1). Null where `zScore` is, or if either is negative.")
  ratio!: number | null;
}

/** A fair upper figure for one batch of users, since a definition may have to search the catalog. */
const ANY_METRIC = 3 * STATEMENT + SCAN;

const MetricArg = Arg("metric", () => MetricInput, { description: "What to measure." });
const loadSeriesWeeks = shared(seriesWeeks);
const loadMetricWeeks = batchedBy(metricWeeks);

@Resolver(() => User)
export class UserTrendResolver {
  @Policy({ access: "individuals", rows: weekCount, cost: { each: 50, once: ANY_METRIC } })
  @FieldResolver(() => [MetricWeek], {
    description: "Any metric in each of the user's weeks, oldest first. Idle weeks are listed too.",
  })
  async trend(
    @Root() { key }: { key: number },
    @MetricArg metric: MetricInput,
    @SurfaceArg surface: string | null,
    @Args(() => SeriesArgs) { from, to }: SeriesArgs,
    @Ctx() context: Context,
  ): Promise<MetricWeek[]> {
    const weeks = await loadSeriesWeeks(context, { from, to });
    return loadMetricWeeks(context, { user: key, weeks }, { metric, surface });
  }
}

@Resolver(() => UserWeek)
export class UserWeekMetricResolver {
  @Policy({ access: "individuals", cost: { each: 10, once: ANY_METRIC } })
  @FieldResolver(() => MetricWeek, {
    description: "Any metric in this week, on the week's surface unless it has its own.",
  })
  async metric(
    @Root() { user, week, surface }: Week,
    @MetricArg metric: MetricInput,
    @Ctx() context: Context,
  ): Promise<MetricWeek> {
    return (await loadMetricWeeks(context, { user, weeks: [week] }, { metric, surface: surface.name }))[0];
  }
}
