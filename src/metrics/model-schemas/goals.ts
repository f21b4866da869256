import { z } from "zod";
import { MOST_CLUSTERS } from "../goals/fit-goals.js";
import { alignGoalFeatures, goalFeaturesOf, type GoalModel } from "../goals/goal-model.js";
import {
  featureNames,
  hasKnownFeatures,
  coefficient,
  count,
  name,
  positiveCount,
  share,
  size,
} from "./values.js";

const point = z.array(coefficient);

export const GOAL_CENTRES = z
  .object({
    features: featureNames,
    means: point,
    factors: point,
    centres: z.array(point).min(1).max(MOST_CLUSTERS),
  })
  .superRefine(hasKnownFeatures(alignGoalFeatures))
  .refine(
    (goals) =>
      [goals.means, goals.factors, ...goals.centres].every(
        ({ length }) => length === goalFeaturesOf(goals).length,
      ),
    "expected a number for each feature in means, factors and every centre",
  );

const cluster = z.object({
  index: count,
  goal: z.enum(["BACKGROUND", "NOW_AND_LATER", "FIND_FOR_LATER", "ENGAGE"]).nullable(),
  userWeeks: positiveCount,
  share,
  profile: z.object({ listens: size, skips: size, saves: size, downstream: size }),
});

export const GOAL_MODEL: z.ZodType<GoalModel> = GOAL_CENTRES.safeExtend({
  surface: name.nullable(),
  userWeeks: positiveCount,
  inertia: size,
  silhouette: z.number().min(-1).max(1).nullable(),
  clusters: z.array(cluster),
  users: z.array(positiveCount),
})
  .refine(
    ({ centres, clusters, users }) => clusters.length === centres.length && users.length === centres.length,
    "expected a cluster and a count of users for each centre",
  )
  .refine(
    ({ clusters }) => clusters.every(({ index }, at) => index === at),
    "expected clusters numbered in order from 0",
  );
