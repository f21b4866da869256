import { Float, Int } from "type-graphql";
import type { RecommendationBasis } from "../../metrics/recommend/recommendations.js";
import type { Weighting } from "../../metrics/recommend/weighting.js";
import { enumOf, Required } from "../fields.js";
import { AggregateType, IndividualType, Policy } from "../policy.js";
import { DateTime, SafeInt } from "../scalars.js";
import { WeightingEnum } from "./inputs.js";

@AggregateType("A stored implicit-feedback ALS model. It holds tracks' vectors, and no user's.")
export class RecommenderModel {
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
export class Recommendation {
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
