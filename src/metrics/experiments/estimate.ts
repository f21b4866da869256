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
  if (kind === "ratio") return estimateRatios(y, observations.x, groupOf, moments);
  return moments.map((group) => group.mean());
}

/** The delta method's variance stands unless the jackknife's is over this many times as large. */
const MOST_UNDERSTATED = 1.1;

/**
 * Users who hold much of a denominator pull the ratio towards themselves, and the delta method then understates its
 * variance. The jackknife does not: leaving one user out moves the ratio by (y - R x) / (Σx - x).
 */
function estimateRatios(
  y: Float64Array,
  x: Float64Array,
  groupOf: Int32Array,
  moments: Moments[],
): Estimate[] {
  const ratios = moments.map((group) => group.ratio());
  const totals = moments.map(({ n, meanX }) => n * meanX);
  const squares = moments.map(() => 0);
  for (let user = 0; user < y.length; user++) {
    const group = groupOf[user];
    if (group < 0 || Number.isNaN(y[user])) continue;
    squares[group] += ((y[user] - ratios[group].mean * x[user]) / (totals[group] - x[user])) ** 2;
  }
  return ratios.map((ratio, group) => {
    const variance = (squares[group] * (ratio.n - 1)) / ratio.n;
    // A variance of 0 is exact, and under two contributors there is none to correct.
    if (!(ratio.variance > 0)) return ratio;
    // Denominators of both signs can cancel, so that the ratio does not exist without one of the users.
    if (!Number.isFinite(variance)) return { ...ratio, variance: NaN };
    return variance > MOST_UNDERSTATED * ratio.variance ? { ...ratio, variance } : ratio;
  });
}

function estimatePowered(y: Float64Array, x: Float64Array, groupOf: Int32Array, groups: number): Estimate[] {
  const members = Array.from({ length: groups }, () => new PartlyAnswered());
  for (let user = 0; user < y.length; user++)
    if (groupOf[user] >= 0) members[groupOf[user]].add(y[user], x[user]);
  return predictionPowered(members);
}
