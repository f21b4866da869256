import { Args, Ctx, FieldResolver, Mutation, Query, Resolver, Root } from "type-graphql";
import { evaluateRecommender, EVALUATIONS } from "../../metrics/recommend/evaluate.js";
import { fitRecommender } from "../../metrics/recommend/fit-recommender.js";
import { RECOMMENDERS } from "../../metrics/recommend/model.js";
import { MOST_RECOMMENDATIONS, recommendations } from "../../metrics/recommend/recommendations.js";
import { screenModel } from "../../privacy/models.js";
import { firstArg, VersionArg } from "../arguments.js";
import { trackById } from "../catalog/resolvers.js";
import { Track, User } from "../catalog/types.js";
import type { Context } from "../context.js";
import { FIT, pageSize } from "../costs.js";
import { batchedBy } from "../loaders.js";
import { Policy, screened } from "../policy.js";
import { RecommenderEvaluation } from "./evaluation-types.js";
import { EvaluationArgs, RecommenderArgs } from "./inputs.js";
import { Recommendation, RecommenderModel } from "./types.js";

const loadRecommendations = batchedBy(recommendations);

@Resolver()
class RecommenderResolver {
  @Policy({ access: "aggregates", publicly: screened(screenModel) })
  @Query(() => RecommenderModel, { description: "The stored recommender. An error if none has been fitted." })
  recommenderModel(
    @VersionArg version: number | null,
    @Ctx() { reader }: Context,
  ): Promise<RecommenderModel> {
    return RECOMMENDERS.require(reader, null, version);
  }

  @Policy({ access: "aggregates", publicly: screened(screenModel) })
  @Query(() => RecommenderEvaluation, {
    description:
      "Whether weighing listens by reliability helps on this log. An error if no evaluation has been run.",
  })
  recommenderEvaluation(
    @VersionArg version: number | null,
    @Ctx() { reader }: Context,
  ): Promise<RecommenderEvaluation> {
    return EVALUATIONS.require(reader, null, version);
  }

  @Policy({ access: "admin", cost: { each: FIT } })
  @Mutation(() => RecommenderModel, {
    description: "Fits the recommender to the whole log, as a new version.",
  })
  fitRecommender(
    @Args(() => RecommenderArgs) options: RecommenderArgs,
    @Ctx() context: Context,
  ): Promise<RecommenderModel> {
    return context.mutate((store) => fitRecommender(store, options));
  }

  @Policy({ access: "admin", cost: { each: FIT } })
  @Mutation(() => RecommenderEvaluation, {
    description:
      "Tunes and tests every weighting on a time split, and stores the scores. The recommender is not changed.",
  })
  evaluateRecommender(
    @Args(() => EvaluationArgs) options: EvaluationArgs,
    @Ctx() context: Context,
  ): Promise<RecommenderEvaluation> {
    return context.mutate((store) => evaluateRecommender(store, options));
  }
}

@Resolver(() => User)
class UserRecommendationsResolver {
  @Policy({ access: "individuals", rows: pageSize, cost: { each: 500, once: 2000 } })
  @FieldResolver(() => [Recommendation], {
    description:
      "Tracks that the user has never played, best first. An error if no recommender has been fitted.",
  })
  recommendations(
    @Root() { key }: { key: number },
    @firstArg(MOST_RECOMMENDATIONS) first: number,
    @Ctx() context: Context,
  ): Promise<Recommendation[]> {
    return loadRecommendations(context, key, first);
  }
}

@Resolver(() => Recommendation)
class RecommendationResolver {
  @Policy({ access: "individuals" })
  @FieldResolver(() => Track, { description: "The track." })
  track(@Root() { trackId }: { trackId: string }, @Ctx() context: Context): Promise<Track | null> {
    return trackById(context, trackId);
  }
}

export const RECOMMEND = [RecommenderResolver, UserRecommendationsResolver, RecommendationResolver] as const;
