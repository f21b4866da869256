import { Float, Int } from "type-graphql";
import type { WeightingVerdict } from "../../metrics/recommend/evaluate.js";
import type { Weighting } from "../../metrics/recommend/weighting.js";
import { enumOf, Required } from "../fields.js";
import { Interval } from "../interval.js";
import { AggregateType, Policy } from "../policy.js";
import { DateTime, SafeInt } from "../scalars.js";
import { WeightingEnum } from "./inputs.js";

@AggregateType("A mean over the test users.")
class RankingScore {
  @Required(() => Float, "The mean.")
  mean!: number;

  @Required(() => Interval, "Student's interval.")
  interval!: Interval;
}

@AggregateType("How well rankings foresaw the new tracks that users listened to in the test part.")
class RankingScores {
  @Required(() => RankingScore, "The share of those tracks in the first 10.")
  recallAt10!: RankingScore;

  @Required(() => RankingScore, "The share of those tracks in the first 20.")
  recallAt20!: RankingScore;

  @Required(() => RankingScore, "Normalised discounted cumulative gain of the first 10, from 0 to 1.")
  ndcgAt10!: RankingScore;

  @Required(() => RankingScore, "The same of the first 20.")
  ndcgAt20!: RankingScore;
}

@AggregateType("One fit to the training part.")
class TuningTrial {
  @Required(() => Float, "As `fitRecommender` takes it.")
  strength!: number;

  @Required(() => Float, "As `fitRecommender` takes it.")
  regularization!: number;

  @Required(() => Float, "The penalised squared error after the last sweep.")
  trainingLoss!: number;

  @Required(() => Float, "The mean NDCG at 10 on the tuning part.")
  tuningNdcg!: number;
}

@AggregateType("How one weighting did.")
class WeightingResult {
  @Required(() => WeightingEnum, "The weighting.")
  weighting!: Weighting;

  @Required(() => Boolean, "Whether it counts listens and ignores their reliability.")
  baseline!: boolean;

  @Policy({ rows: 6 })
  @Required(() => [TuningTrial], "Every setting tried.")
  trials!: TuningTrial[];

  @Required(() => TuningTrial, "The trial with the best `tuningNdcg`.")
  chosen!: TuningTrial;

  @Required(() => RankingScores, "The chosen trial's scores on the test part.")
  scores!: RankingScores;
}

const VerdictEnum = enumOf<WeightingVerdict>("WeightingVerdict", "Whether weighing by reliability pays.", {
  HELPS: "The difference's interval is above 0.",
  HURTS: "The difference's interval is below 0.",
  INCONCLUSIVE: "The interval holds 0, which is not the same as no effect.",
});

@AggregateType("The best reliability weighting against the best baseline, as the tuning part picked them.")
class WeightingComparison {
  @Required(() => WeightingEnum, "The reliability weighting.")
  weighting!: Weighting;

  @Required(() => WeightingEnum, "The baseline.")
  baseline!: Weighting;

  @Required(() => RankingScore, "Its NDCG at 10 less the baseline's on the test part, user by user.")
  difference!: RankingScore;

  @Required(() => VerdictEnum, "What the difference shows.")
  verdict!: WeightingVerdict;
}

@AggregateType(
  "A stored comparison of weightings: trained on 70% of the plays, tuned on 15%, tested on the last 15%.",
)
export class RecommenderEvaluation {
  @Required(() => Int, "From 1.")
  version!: number;

  @Required(() => DateTime, "When it was run.")
  fittedAt!: Date;

  @Required(() => Int, "The length of each vector.")
  factors!: number;

  @Required(() => SafeInt, "The plays of the sampled users.")
  plays!: number;

  @Required(
    () => DateTime,
    "When the tuning part begins. Nothing from then on reaches the grid or the factors.",
  )
  tuningFrom!: string;

  @Required(() => DateTime, "When the test part begins.")
  testFrom!: string;

  @Required(() => SafeInt, "The users scored on the tuning part.")
  tuningUsers!: number;

  @Required(() => SafeInt, "The users scored on the test part.")
  users!: number;

  @Required(() => RankingScores, "The scores of ranking tracks by their listeners in the training part.")
  popularity!: RankingScores;

  @Policy({ rows: 5 })
  @Required(() => [WeightingResult], "All five, baselines first.")
  weightings!: WeightingResult[];

  @Required(() => WeightingComparison, "Whether weighing by reliability helps on this log.")
  comparison!: WeightingComparison;
}
