import { Args, ArgsType, Ctx, Float, Int, Query, Resolver } from "type-graphql";
import { aaCheck, MOST_SPLITS } from "../../metrics/experiments/aa-check.js";
import { planExperiment } from "../../metrics/experiments/plan.js";
import { DEFAULT_POWER } from "../../metrics/experiments/power.js";
import { MOST_WEEKS } from "../../metrics/experiments/segments.js";
import { UserFilter } from "../catalog/filters.js";
import type { Context } from "../context.js";
import { FIT, metricCount, SCAN } from "../costs.js";
import { Optional, Required } from "../fields.js";
import { Interval } from "../interval.js";
import { IndividualType, Policy } from "../policy.js";
import { SafeInt } from "../scalars.js";
import { rehearsalWork } from "../metrics/costs.js";
import { MetricInput } from "../metrics/inputs.js";
import { CAP_DESCRIPTION } from "./inputs.js";

@ArgsType()
class RehearsalArgs {
  @Optional(() => String, "An event context. Left out, the whole log.")
  surface?: string | null;

  @Optional(() => UserFilter, "Left out, every user.")
  users?: UserFilter | null;

  @Required(
    () => Int,
    `The experiment's length, up to ${MOST_WEEKS}. The log's last complete weeks stand in for it. A metric's window must end within them.`,
    4,
  )
  weeks!: number;

  @Required(() => Boolean, "As in a readout.", true)
  cuped!: boolean;

  @Optional(() => Float, `${CAP_DESCRIPTION} Left out, nothing is capped.`)
  capPercentile?: number | null;
}

@ArgsType()
class PlanArgs extends RehearsalArgs {
  @Required(() => MetricInput, "The primary metric.")
  metric!: MetricInput;

  @Optional(
    () => Float,
    "The effect to find, as a share of the mean, such as 0.02. Give this or `difference`.",
  )
  lift?: number | null;

  @Optional(() => Float, "The effect to find, in the metric's own unit. Give this or `lift`.")
  difference?: number | null;

  @Required(() => Int, "The number of variants, with the control.", 2)
  variants!: number;

  @Required(() => Float, "The chance of finding that effect, from 0.5 to 0.999.", DEFAULT_POWER)
  power!: number;
}

@ArgsType()
class AaArgs extends RehearsalArgs {
  @Optional(() => [MetricInput], "Left out, the five signals of a default readout, raw and normalized.")
  metrics?: MetricInput[] | null;

  @Required(() => Int, `How many random splits to try, up to ${MOST_SPLITS}.`, 500)
  splits!: number;

  @Required(() => Float, "The share of users outside the control.", 0.5)
  share!: number;

  @Required(() => Int, "The seed of the splits.", 1)
  seed!: number;
}

@IndividualType("How large an experiment with an equal split must be.")
class ExperimentPlan {
  @Required(() => SafeInt, "The users who had used the surface before the weeks measured.")
  usersAvailable!: number;

  @Optional(() => Float, "The metric's mean over those weeks. Null if no user has a value.")
  mean!: number | null;

  @Optional(() => Float, "Between users, after CUPED and capping. Null under two users with a value.")
  standardDeviation!: number | null;

  @Optional(
    () => SafeInt,
    "For the sequential test, which allows looking every day. Null if the metric or the effect does not vary from 0.",
  )
  usersPerVariant!: number | null;

  @Optional(() => SafeInt, "For a fixed horizon. Null where `usersPerVariant` is.")
  fixedHorizonUsersPerVariant!: number | null;
}

@IndividualType("How often something happened over random splits.")
class SplitRate {
  @Required(() => Int, "The splits in which it could have.")
  splits!: number;

  @Required(() => Float, "The share in which it did.")
  rate!: number;

  @Required(() => Interval, "Wilson's.")
  interval!: Interval;
}

@IndividualType("One metric in an A/A check.")
class AaMetric {
  @Required(() => String, "Its name in readouts.")
  name!: string;

  @Optional(
    () => SplitRate,
    "A t test's p under 0.05, which should happen 5% of the time or less. Null if the metric never varied.",
  )
  falsePositives!: SplitRate | null;

  @Optional(() => SplitRate, "The same for the sequential p, at one look. Null where `falsePositives` is.")
  sequentialFalsePositives!: SplitRate | null;
}

@IndividualType("Readouts of random splits of the same users, between which there is nothing to find.")
class AaCheck {
  @Required(() => SafeInt, "The users who were split.")
  users!: number;

  @Required(
    () => SplitRate,
    "A verdict of `HIGHER` or `LOWER` on any metric, as a running experiment gives them.",
  )
  falseVerdicts!: SplitRate;

  @Policy({ rows: metricCount })
  @Required(() => [AaMetric], "In the order asked.")
  metrics!: AaMetric[];
}

@Resolver()
export class PlanningResolver {
  @Policy({ access: "individuals", cost: { each: 2 * SCAN, ahead: rehearsalWork } })
  @Query(() => ExperimentPlan, {
    description: "The users needed to find an effect, from this log's own variance.",
  })
  planExperiment(@Args(() => PlanArgs) args: PlanArgs, @Ctx() { reader }: Context): Promise<ExperimentPlan> {
    return planExperiment(reader, args);
  }

  @Policy({ access: "individuals", cost: { each: FIT, ahead: rehearsalWork } })
  @Query(() => AaCheck, { description: "Whether readouts keep their error rate on this log." })
  aaCheck(@Args(() => AaArgs) args: AaArgs, @Ctx() { reader }: Context): Promise<AaCheck> {
    return aaCheck(reader, args);
  }
}
