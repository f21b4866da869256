import { Arg, Args, Ctx, FieldResolver, Float, Int, Mutation, Query, Resolver, Root } from "type-graphql";
import { DEFAULT_CLUSTERS, fitGoals, MOST_CLUSTERS } from "../../metrics/goals/fit-goals.js";
import { clusterOfWeek } from "../../metrics/goals/goal-features.js";
import {
  GOAL_MODELS,
  type Cluster,
  type Goal,
  type GoalModel as Model,
} from "../../metrics/goals/goal-model.js";
import { goalShares } from "../../metrics/goals/goal-shares.js";
import { satisfactionByGoal } from "../../metrics/satisfaction/by-goal.js";
import type { UserWeek as Week } from "../../metrics/weeks/user-week.js";
import { screenClusters, screenGoals, screenScores } from "../../privacy/models.js";
import { publicGoalShares } from "../../privacy/series.js";
import type { Fitted } from "../../store/models/model-kind.js";
import { QuestionArg, SeedArg, SeriesArgs, SurfaceArg, VersionArg } from "../arguments.js";
import { UsersArg, type UserFilter } from "../catalog/filters.js";
import type { Context } from "../context.js";
import { FIT, SCAN, USUAL, weekCount } from "../costs.js";
import { enumOf, Hidden, Optional, Required } from "../fields.js";
import { shared } from "../loaders.js";
import { AggregateType, askedOf, Policy, screened, type PublicCall, type PublicResolver } from "../policy.js";
import { DateTime, SafeInt } from "../scalars.js";
import { MeanScore, SeriesWeek, UserWeek } from "../weeks/types.js";

const GoalEnum = enumOf<Goal>("Goal", "What a listener wants from discovery.", {
  BACKGROUND: "New music in the background: listens, and few skips.",
  NOW_AND_LATER: "New music now and for later: listens, skips and saves.",
  FIND_FOR_LATER: "Finding music for later: skips and saves.",
  ENGAGE: "Engaging with new music: downstream listens.",
});

@AggregateType("A cluster's mean counts a week.")
class GoalProfile {
  @Required(() => Float, "Listens.")
  listens!: number;

  @Required(() => Float, "Skips.")
  skips!: number;

  @Required(() => Float, "Saves and playlist adds.")
  saves!: number;

  @Required(() => Float, "Downstream listens.")
  downstream!: number;
}

@AggregateType("User-weeks with a similar mix of signals.")
class GoalCluster {
  @Required(() => Int, "Its position in its model, from 0. It means nothing in another version.")
  index!: number;

  @Optional(() => GoalEnum, "The goal that its profile shows. Null if it fits none that is still free.")
  goal!: Goal | null;

  @Required(() => SafeInt, "The fitted weeks in it.")
  userWeeks!: number;

  @Required(() => Float, "Its share of the fitted weeks.")
  share!: number;

  @Required(() => GoalProfile, "Over the fitted weeks in it.")
  profile!: GoalProfile;
}

@AggregateType("A cluster's part in one week.")
class GoalShare {
  @Required(() => Int, "The cluster's index.")
  index!: number;

  @Optional(() => GoalEnum, "The cluster's goal. Null if it has none.")
  goal!: Goal | null;

  @Required(() => SafeInt, "The user-weeks nearest to it.")
  userWeeks!: number;

  @Optional(() => Float, "Of the week's user-weeks. Null if there are none.")
  share!: number | null;
}

@AggregateType("How one week's users divide among the goal clusters.")
class GoalWeek extends SeriesWeek {
  @Optional(() => SafeInt, "The user-weeks that have a cluster. Null if it is hidden.")
  userWeeks!: number | null;

  @Policy({ rows: USUAL.clusters })
  @Required(() => [GoalShare], "One for each cluster.")
  shares!: GoalShare[];

  @Hidden("it has no count and no shares.")
  hidden?: boolean;
}

@AggregateType("A stored k-means clustering of a surface's user-weeks by their mix of signals.")
class GoalModel {
  @Required(() => Int, "From 1 on each surface.")
  version!: number;

  @Required(() => DateTime, "When it was fitted.")
  fittedAt!: Date;

  @Required(() => SafeInt, "The weeks that it was fitted on.")
  userWeeks!: number;

  @Required(() => Float, "The sum of squared distances to the centres, in standardised features.")
  inertia!: number;

  @Optional(
    () => Float,
    "From -1 to 1, over a sample of 2,000 weeks; higher is better separated. Null for one cluster.",
  )
  silhouette!: number | null;

  @Hidden("some clusters are left out.")
  hidden?: boolean;
}

type ModelCluster = Cluster & { model: Fitted<Model> };

const loadGoalModel = shared((reader, surface: string | null) => GOAL_MODELS.find(reader, surface));
const loadGoalScores = shared(
  async (reader, [surface, version, question]: [string | null, number, string | null]) =>
    satisfactionByGoal(reader, await GOAL_MODELS.require(reader, surface, version), question),
);

const publicScore: PublicResolver = async ({
  context,
  source,
  args,
}: PublicCall<ModelCluster, { question?: string | null }>) => {
  const { surface, version } = source.model;
  return screenScores(await loadGoalScores(context, [surface, version, args.question ?? null]))[source.index];
};

@Resolver(() => GoalModel)
class GoalModelResolver {
  @Policy({ access: "aggregates", publicly: screened(screenGoals) })
  @Query(() => GoalModel, { description: "A surface's goal clusters. An error if none have been fitted." })
  goalClusters(
    @SurfaceArg surface: string | null,
    @VersionArg version: number | null,
    @Ctx() { reader }: Context,
  ): Promise<GoalModel> {
    return GOAL_MODELS.require(reader, surface, version);
  }

  @Policy({ access: "admin", cost: { each: FIT } })
  @Mutation(() => GoalModel, {
    description: "Clusters all of a surface's user-weeks, and stores the result as a new version.",
  })
  fitGoalClusters(
    @SurfaceArg surface: string | null,
    @Arg("k", () => Int, {
      defaultValue: DEFAULT_CLUSTERS,
      description: `The number of clusters, up to ${MOST_CLUSTERS}.`,
    })
    k: number,
    @SeedArg seed: number,
    @Ctx() context: Context,
  ): Promise<GoalModel> {
    return context.mutate((store) => fitGoals(store, { surface, k, seed }));
  }

  @Policy({ access: "aggregates", rows: USUAL.clusters, publicly: screened(screenClusters) })
  @FieldResolver(() => [GoalCluster], { description: "Largest first." })
  clusters(@Root() model: Fitted<Model>): ModelCluster[] {
    return model.clusters.map((cluster) => ({ ...cluster, model }));
  }

  @Policy({
    access: "aggregates",
    rows: weekCount,
    cost: { each: 2 * SCAN },
    publicly: askedOf(publicGoalShares),
  })
  @FieldResolver(() => [GoalWeek], {
    description: "Each goal's share over time. Weeks take the nearest of this model's centres.",
  })
  weeks(
    @Root() model: Model,
    @UsersArg users: UserFilter | null,
    @Args(() => SeriesArgs) { from, to }: SeriesArgs,
    @Ctx() { reader }: Context,
  ): Promise<GoalWeek[]> {
    return goalShares(reader, model, { users, from, to });
  }
}

@Resolver(() => GoalCluster)
class GoalClusterResolver {
  @Policy({ access: "aggregates", cost: { once: SCAN }, publicly: publicScore })
  @FieldResolver(() => MeanScore, { description: "The survey responses about the weeks in this cluster." })
  async surveyedSatisfaction(
    @Root() { model, index }: ModelCluster,
    @QuestionArg question: string | null,
    @Ctx() context: Context,
  ): Promise<MeanScore> {
    return (await loadGoalScores(context, [model.surface, model.version, question]))[index];
  }
}

@Resolver(() => UserWeek)
class WeekGoalResolver {
  @Policy({ access: "individuals" })
  @FieldResolver(() => GoalCluster, {
    nullable: true,
    description:
      "The nearest cluster of the newest goal model. Null without a model, or for a week of page views alone.",
  })
  async goalCluster(@Root() week: Week, @Ctx() context: Context): Promise<ModelCluster | null> {
    const model = await loadGoalModel(context, week.surface.name);
    const index = model && clusterOfWeek(model, week.record.totals, week.week);
    return model && index !== null ? { ...model.clusters[index], model } : null;
  }
}

export const GOALS = [GoalModelResolver, GoalClusterResolver, WeekGoalResolver] as const;
