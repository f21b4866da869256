import { ArgsType, Float, Int } from "type-graphql";
import { SAMPLE_SIZES } from "../../metrics/play-log/read-timed-log.js";
import { DEFAULT_EVALUATION, MOST_VALUES_TO_TRY } from "../../metrics/recommend/evaluate.js";
import { DEFAULT_RECOMMENDER } from "../../metrics/recommend/fit-recommender.js";
import { ALS_LIMITS, DEFAULT_ALS } from "../../metrics/recommend/settings.js";
import type { Weighting } from "../../metrics/recommend/weighting.js";
import { enumOf, Required } from "../fields.js";

export const WeightingEnum = enumOf<Weighting>(
  "Weighting",
  "How a history's r listens become its weight. p is the mean of a listen's cell in the reliability grid, and w the width of its interval.",
  {
    COUNT: "r. A baseline.",
    LOG_COUNT: "ln(1 + r). A baseline.",
    POSTERIOR: "The sum of p.",
    LOG_POSTERIOR: "ln(1 + the sum of p).",
    CERTAINTY: "The sum of p / (0.01 + w).",
  },
);

const bounds = (name: keyof typeof ALS_LIMITS): string => ALS_LIMITS[name].join(" to ");

@ArgsType()
class AlsArgs {
  @Required(() => Int, `The length of each vector: ${bounds("factors")}.`, DEFAULT_ALS.factors)
  factors!: number;

  @Required(() => Int, `Passes over the users and the tracks: ${bounds("sweeps")}.`, DEFAULT_ALS.sweeps)
  sweeps!: number;

  @Required(() => Int, "The seed of every random step.", DEFAULT_ALS.seed)
  seed!: number;
}

@ArgsType()
export class RecommenderArgs extends AlsArgs {
  @Required(() => WeightingEnum, "How listens are weighed.", DEFAULT_RECOMMENDER.weighting)
  weighting!: Weighting;

  @Required(
    () => Float,
    `The mean of alpha times a history's weight, which sets alpha: ${bounds("strength")}.`,
    DEFAULT_ALS.strength,
  )
  strength!: number;

  @Required(
    () => Float,
    `The penalty on the vectors' squared lengths: ${bounds("regularization")}.`,
    DEFAULT_ALS.regularization,
  )
  regularization!: number;
}

@ArgsType()
export class EvaluationArgs extends AlsArgs {
  @Required(
    () => [Float],
    `Up to ${MOST_VALUES_TO_TRY} strengths to try for each weighting: ${bounds("strength")}.`,
    DEFAULT_EVALUATION.strengths,
  )
  strengths!: number[];

  @Required(
    () => [Float],
    `Up to ${MOST_VALUES_TO_TRY} regularizations to try with each strength: ${bounds("regularization")}.`,
    DEFAULT_EVALUATION.regularizations,
  )
  regularizations!: number[];

  @Required(
    () => Int,
    `Users are drawn at random until they have this many plays: ${SAMPLE_SIZES.least} to ${SAMPLE_SIZES.most}.`,
    DEFAULT_EVALUATION.mostPlays,
  )
  mostPlays!: number;
}
