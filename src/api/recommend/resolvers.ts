import { Args, Ctx, FieldResolver, Mutation, Query, Resolver, Root } from "type-graphql";
import { evaluateRecommender, EVALUATIONS } from "../../metrics/recommend/evaluate.js";
import { fitRecommender } from "../../metrics/recommend/fit-recommender.js";
import { RECOMMENDERS } from "../../metrics/recommend/model.js";
import { MOST_RECOMMENDATIONS } from "../../metrics/recommend/recommendations.js";
import { Track, User } from "../catalog/types.js";
import type { Context } from "../context.js";
import { firstArg } from "../first-arg.js";
import { VersionArg } from "../weeks/arguments.js";
import { RecommenderEvaluation } from "./evaluation-types.js";
import { EvaluationArgs, RecommenderArgs } from "./inputs.js";
import { Recommendation, RecommenderModel } from "./types.js";

@Resolver()
export class RecommenderResolver {
  @Query(() => RecommenderModel, { description: "The stored recommender. An error if none has been fitted." })
  recommenderModel(
    @VersionArg version: number | null,
    @Ctx() { reader }: Context,
  ): Promise<RecommenderModel> {
    return RECOMMENDERS.require(reader, null, version);
  }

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

  @Mutation(() => RecommenderModel, {
    description: "Fits the recommender to the whole log, as a new version.",
  })
  fitRecommender(
    @Args(() => RecommenderArgs) options: RecommenderArgs,
    @Ctx() context: Context,
  ): Promise<RecommenderModel> {
    return context.mutate((store) => fitRecommender(store, options));
  }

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
export class UserRecommendationsResolver {
  @FieldResolver(() => [Recommendation], {
    description:
      "Tracks that the user has never played, best first. An error if no recommender has been fitted.",
  })
  recommendations(
    @Root() { key }: { key: number },
    @firstArg(MOST_RECOMMENDATIONS) first: number,
    @Ctx() { loaders }: Context,
  ): Promise<Recommendation[]> {
    return loaders.recommendations(key, first);
  }
}

@Resolver(() => Recommendation)
export class RecommendationResolver {
  @FieldResolver(() => Track, { description: "The track." })
  track(@Root() { trackId }: { trackId: string }, @Ctx() { loaders }: Context): Promise<Track | null> {
    return loaders.trackById(trackId);
  }
}
