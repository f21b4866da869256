import { z } from "zod";
import { factorise } from "../../stats/linear/cholesky.js";
import { SAMPLE_SIZES } from "../play-log/read-timed-log.js";
import { MOST_VALUES_TO_TRY, type WeightingEvaluation } from "../recommend/evaluate.js";
import type { Recommender } from "../recommend/model.js";
import { ALS_LIMITS } from "../recommend/settings.js";
import { WEIGHTINGS } from "../recommend/weighting.js";
import { DEFAULT_GRID, Grid } from "../reliability/grid.js";
import { between, coefficient, count, name, positiveCount, real, share, time } from "./values.js";

const FLOAT_BYTES = 4;

const ALS_SETTINGS = z.object({
  factors: between(ALS_LIMITS.factors).int(),
  sweeps: between(ALS_LIMITS.sweeps).int(),
  regularization: between(ALS_LIMITS.regularization),
  strength: between(ALS_LIMITS.strength),
  seed: z.int32(),
});

const scale = z.object({
  weighting: z.enum(WEIGHTINGS),
  shape: z.object({
    binsPerDecade: z.literal(DEFAULT_GRID.binsPerDecade),
    maxPlayCount: z.literal(DEFAULT_GRID.maxPlayCount),
    prior: z.literal(DEFAULT_GRID.prior),
  }),
  worths: z.array(coefficient.nonnegative()).length(new Grid(DEFAULT_GRID).cells),
});

function hasEveryVector({ packedVectors, tracks, factors }: Recommender): boolean {
  const bytes = Buffer.from(packedVectors, "base64");
  if (bytes.length !== FLOAT_BYTES * tracks * factors) return false;
  for (let at = 0; at < bytes.length; at += FLOAT_BYTES)
    if (!Number.isFinite(bytes.readFloatLE(at))) return false;
  return true;
}

/** A user's vector is solved through the Cholesky factor of YᵀY + λI, which must exist. */
function hasSolvableGram({ gram, factors, regularization }: Recommender): boolean {
  if (gram.length !== factors * factors) return false;
  const matrix = Float64Array.from(
    gram,
    (value, at) => value + (at % (factors + 1) === 0 ? regularization : 0),
  );
  factorise(matrix, factors);
  return matrix.every((value, at) => Number.isFinite(value) && (at % (factors + 1) !== 0 || value > 0));
}

export const RECOMMENDER_MODEL: z.ZodType<Recommender> = ALS_SETTINGS.extend({
  weighting: z.enum(WEIGHTINGS),
  alpha: coefficient.positive(),
  users: positiveCount,
  tracks: positiveCount,
  histories: positiveCount,
  losses: z.array(real),
  scale,
  trackIds: z.array(name),
  listeners: z.array(count),
  packedVectors: z.string(),
  gram: z.array(real),
})
  .refine(
    ({ tracks, trackIds, listeners }) =>
      [trackIds.length, new Set(trackIds).size, listeners.length].every((length) => length === tracks),
    "expected an id of its own and a count of listeners for each track",
  )
  .refine(
    ({ weighting, scale }) => scale.weighting === weighting,
    "expected a scale of the model's weighting",
  )
  .refine(hasEveryVector, "expected packedVectors to hold a finite number for each track and factor")
  .refine(hasSolvableGram, "expected gram to be the Gram matrix of the vectors");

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
  strengths: z.array(strength).min(1).max(MOST_VALUES_TO_TRY),
  regularizations: z.array(regularization).min(1).max(MOST_VALUES_TO_TRY),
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
          .max(MOST_VALUES_TO_TRY ** 2),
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
