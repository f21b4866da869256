import { Arg, Args, Ctx, FieldResolver, Int, Mutation, Query, Resolver, Root } from "type-graphql";
import { DEFAULT_CLUSTERS, fitGoals, MOST_CLUSTERS } from "../../metrics/goals/fit-goals.js";
import {
  clusterOfWeek,
  GOAL_MODELS,
  type Cluster,
  type GoalModel as Model,
} from "../../metrics/goals/goal-model.js";
import { goalShares } from "../../metrics/goals/goal-shares.js";
import type { UserWeek as Week } from "../../metrics/weeks/user-week.js";
import type { Fitted } from "../../store/models/model-kind.js";
import { UsersArg, type UserFilter } from "../catalog/filters.js";
import type { Context } from "../context.js";
import { QuestionArg, SeedArg, SeriesArgs, SurfaceArg, VersionArg } from "../weeks/arguments.js";
import { MeanScore, UserWeek } from "../weeks/types.js";
import { GoalCluster, GoalModel, GoalWeek } from "./types.js";

export type ModelCluster = Cluster & { model: Fitted<Model> };

@Resolver(() => GoalModel)
export class GoalModelResolver {
  @Query(() => GoalModel, { description: "A surface's goal clusters. An error if none have been fitted." })
  goalClusters(
    @SurfaceArg surface: string | null,
    @VersionArg version: number | null,
    @Ctx() { reader }: Context,
  ): Promise<GoalModel> {
    return GOAL_MODELS.require(reader, surface, version);
  }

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

  @FieldResolver(() => [GoalCluster], { description: "Largest first." })
  clusters(@Root() model: Fitted<Model>): ModelCluster[] {
    return model.clusters.map((cluster) => ({ ...cluster, model }));
  }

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
export class GoalClusterResolver {
  @FieldResolver(() => MeanScore, { description: "The survey responses about the weeks in this cluster." })
  async surveyedSatisfaction(
    @Root() { model, index }: ModelCluster,
    @QuestionArg question: string | null,
    @Ctx() { loaders }: Context,
  ): Promise<MeanScore> {
    return (await loaders.goalScores([model.surface, model.version, question]))[index];
  }
}

@Resolver(() => UserWeek)
export class WeekGoalResolver {
  @FieldResolver(() => GoalCluster, {
    nullable: true,
    description:
      "The nearest cluster of the newest goal model. Null without a model, or for a week of page views alone.",
  })
  async goalCluster(@Root() week: Week, @Ctx() { loaders }: Context): Promise<ModelCluster | null> {
    const model = await loaders.goalModel(week.surface.name);
    const index = model && clusterOfWeek(model, week.record.totals, week.week);
    return model && index !== null ? { ...model.clusters[index], model } : null;
  }
}
