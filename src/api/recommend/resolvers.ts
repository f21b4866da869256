import { Args, Ctx, FieldResolver, Float, Int, Mutation, Query, Resolver, Root } from "type-graphql";
import { evaluateRecommender, EVALUATIONS } from "../../metrics/recommend/evaluate.js";
import { fitRecommender } from "../../metrics/recommend/fit-recommender.js";
import { RECOMMENDERS } from "../../metrics/recommend/model.js";
import {
  MOST_RECOMMENDATIONS,
  recommendations,
  type RecommendationBasis,
} from "../../metrics/recommend/recommendations.js";
import type { Weighting } from "../../metrics/recommend/weighting.js";
import { screenModel } from "../../privacy/models.js";
import { firstArg, VersionArg } from "../arguments.js";
import { trackById } from "../catalog/resolvers.js";
import { Track, User } from "../catalog/types.js";
import type { Context } from "../context.js";
import { FIT, pageSize } from "../costs.js";
import { enumOf, Required } from "../fields.js";
import { batchedBy } from "../loaders.js";
import { AggregateType, IndividualType, Policy, screened } from "../policy.js";
import { DateTime, SafeInt } from "../scalars.js";
import { RecommenderEvaluation } from "./evaluation-types.js";
import { EvaluationArgs, RecommenderArgs, WeightingEnum } from "./inputs.js";

@AggregateType("A stored implicit-feedback ALS model. It holds tracks' vectors, and no user's.")
class RecommenderModel {
  @Required(() => Int, "From 1.")
  version!: number;

  @Required(() => DateTime, "When it was fitted.")
  fittedAt!: Date;

  @Required(() => WeightingEnum, "How listens are weighed.")
  weighting!: Weighting;

  @Required(() => Int, "The length of each vector.")
  factors!: number;

  @Required(() => Float, "The mean of alpha times a history's weight.")
  strength!: number;

  @Required(() => Float, "A history's confidence is 1 + alpha times its weight.")
  alpha!: number;

  @Required(() => Float, "The penalty on the vectors' squared lengths.")
  regularization!: number;

  @Required(() => SafeInt, "The users with a listen that it was fitted on.")
  users!: number;

  @Required(() => SafeInt, "The tracks with a listen. No other can be recommended.")
  tracks!: number;

  @Required(() => SafeInt, "The histories with a listen.")
  histories!: number;

  @Policy({ rows: 10 })
  @Required(() => [Float], "The penalised squared error after each sweep. It never rises.")
  losses!: number[];
}

const BasisEnum = enumOf<RecommendationBasis>("RecommendationBasis", "What a recommendation rests on.", {
  PERSONAL: "The user's own listens up to now.",
  POPULAR: "The track's number of listeners, since the user has listened to no track that the model knows.",
});

@IndividualType("A track that the user has never played.")
class Recommendation {
  @Required(
    () => Float,
    "`PERSONAL`: the predicted preference, near 0 to 1 but no probability. `POPULAR`: the share of users who listened.",
  )
  score!: number;

  @Required(() => BasisEnum, "What it rests on.")
  basis!: RecommendationBasis;

  @Required(() => RecommenderModel, "The model that made it.")
  model!: RecommenderModel;
}

const loadRecommendations = batchedBy(recommendations);

@Resolver(() => User)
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

export const RECOMMEND = [RecommenderResolver, RecommendationResolver] as const;
