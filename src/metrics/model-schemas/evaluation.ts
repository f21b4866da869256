import { z } from "zod";
import { SAMPLE_SIZES } from "../play-log/read-timed-log.js";
import { MOST_CANDIDATES, type WeightingEvaluation } from "../recommend/evaluate.js";
import { WEIGHTINGS } from "../recommend/weighting.js";
import { ALS_SETTINGS } from "./recommender.js";
import { between, positiveCount, real, share, time } from "./values.js";

const { strength, regularization } = ALS_SETTINGS.shape;
const weighting = z.enum(WEIGHTINGS);
const score = z.object({ mean: real, interval: z.object({ lower: real, upper: real }) });
const scores = z.object({ recallAt10: score, recallAt20: score, ndcgAt10: score, ndcgAt20: score });
const trial = z.object({ strength, regularization, trainingLoss: real, tuningNdcg: share });

export const EVALUATION: z.ZodType<WeightingEvaluation> = ALS_SETTINGS.pick({
  factors: true,
  sweeps: true,
  seed: true,
}).extend({
  strengths: z.array(strength).min(1).max(MOST_CANDIDATES),
  regularizations: z.array(regularization).min(1).max(MOST_CANDIDATES),
  mostPlays: between([SAMPLE_SIZES.least, SAMPLE_SIZES.most]).int(),
  plays: positiveCount,
  tuningFrom: time,
  testFrom: time,
  tuningUsers: positiveCount,
  users: positiveCount,
  popularity: scores,
  weightings: z
    .array(
      z.object({
        weighting,
        baseline: z.boolean(),
        trials: z
          .array(trial)
          .min(1)
          .max(MOST_CANDIDATES ** 2),
        chosen: trial,
        scores,
      }),
    )
    .length(WEIGHTINGS.length),
  comparison: z.object({
    weighting,
    baseline: weighting,
    difference: score,
    verdict: z.enum(["HELPS", "HURTS", "INCONCLUSIVE"]),
  }),
});
