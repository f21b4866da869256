import { cuped } from "../../stats/inference/cuped.js";
import { Moments, type Estimate } from "../../stats/inference/moments.js";
import { PartlyAnswered, predictionPowered } from "../../stats/inference/prediction-powered.js";

/**
 * A metric's value `y` for each observed user, by position, with NaN for those left out. `x` is the same count before
 * assignment for CUPED, the denominator of a ratio, or the prediction of a survey's answer, which a user can have with
 * no `y`. `cap` is what higher values were lowered to, and `missing` says what the store still lacks to measure the metric.
 */
export type Observations = { y: Float64Array; cap?: number; missing?: string } & (
  { kind: "mean"; surveyAloneReason?: string } | { kind: "cuped" | "ratio" | "powered"; x: Float64Array }
);

/** The estimate of each group. A user whose group is -1 is in none. */
export function estimateGroups(observations: Observations, groupOf: Int32Array, groups: number): Estimate[] {
  const { y, kind } = observations;
  if (kind === "powered") return estimatePowered(y, observations.x, groupOf, groups);
  const x = kind === "mean" ? null : observations.x;
  const moments = Array.from({ length: groups }, () => new Moments());
  for (let user = 0; user < y.length; user++) {
    if (groupOf[user] >= 0 && !Number.isNaN(y[user])) moments[groupOf[user]].add(y[user], x ? x[user] : 0);
  }
  if (kind === "cuped") return cuped(moments);
  return moments.map((group) => (kind === "ratio" ? group.ratio() : group.mean()));
}

function estimatePowered(y: Float64Array, x: Float64Array, groupOf: Int32Array, groups: number): Estimate[] {
  const members = Array.from({ length: groups }, () => new PartlyAnswered());
  for (let user = 0; user < y.length; user++)
    if (groupOf[user] >= 0) members[groupOf[user]].add(y[user], x[user]);
  return predictionPowered(members);
}
