import { Moments, type Estimate } from "./moments.js";

/**
 * CUPED (Deng and others, 2013): each group's mean of y - c, where c = θ (x - mean x) and θ = cov(x, y) / var(x).
 * Both are taken over all groups, since a group's own slope could absorb its effect. If θ is 0, as it is
 * for a constant x, the means are plain and have no `adjustment`.
 */
export function cuped(groups: Moments[]): Estimate[] {
  const { n, meanX, varianceX, slope: theta } = Moments.pool(groups);
  if (theta === 0) return groups.map((group) => group.mean());
  return groups.map((group) => ({
    ...group.adjustedMean(theta, meanX),
    adjustment: {
      n,
      variance: theta ** 2 * varianceX,
      covariance: theta * (group.covariance - theta * group.varianceX),
    },
  }));
}
