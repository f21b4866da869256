import { z } from "zod";
import { BRANCHES } from "../../stats/trees/forest.js";
import { FEATURE_GROUPS } from "../satisfaction/features.js";
import {
  alignSatisfactionFeatures,
  satisfactionFeaturesOf,
  type SatisfactionModel,
} from "../satisfaction/satisfaction-model.js";
import { GOAL_CENTRES } from "./goals.js";
import { featureNames, hasKnownFeatures, count, name, positiveCount, real, share, size } from "./values.js";

const branch = z.object({
  column: count,
  threshold: z.number(),
  missingGoesRight: z.boolean(),
  gain: z.number().nonnegative(),
  rightShare: share,
});

const tree = z.object({
  branches: z.array(branch).length(BRANCHES),
  leaves: z.array(real).length(BRANCHES + 1),
});

export const SATISFACTION_MODEL: z.ZodType<SatisfactionModel> = z
  .object({
    surface: name.nullable(),
    question: name.nullable(),
    responses: positiveCount,
    lastWeek: z.int32().optional(),
    features: featureNames,
    goals: GOAL_CENTRES,
    forest: z.object({ base: real, trees: z.array(tree) }),
    lowest: real,
    highest: real,
    holdout: z.object({
      responses: positiveCount,
      users: positiveCount,
      rmse: size,
      baselineRmse: size,
      calibration: z.array(z.object({ predicted: real, observed: real, responses: count, users: count })),
    }),
    importance: z.array(z.object({ group: z.enum(FEATURE_GROUPS), gain: share, weight: share })),
  })
  .refine(({ lowest, highest }) => lowest <= highest, "expected lowest to be at most highest")
  .superRefine(hasKnownFeatures(alignSatisfactionFeatures))
  .refine((model) => {
    const { length: features } = satisfactionFeaturesOf(model);
    return model.forest.trees.every(({ branches }) => branches.every(({ column }) => column < features));
  }, "expected every branch to be on one of the model's features");
