import { contributorsOf, sampleSizeOf, type Estimate } from "./moments.js";
import { sequentialPValue, sequentialWidth } from "./sequential.js";
import { criticalT, pValueOfT } from "./student.js";

/** A way to judge a difference: its p, and the half-width of its 95% interval in standard errors. */
export interface Test {
  p: number;
  width: number;
}

/** NaN stands for whatever the data cannot give. */
export interface MeanComparison {
  difference: number;
  standardError: number;
  /** The difference over the size of the control's mean, whatever its sign. */
  relative: number;
  relativeError: number;
  /** The relative difference, if the control's mean is above 0. */
  lift: number;
  /** Valid for one look, at a time chosen in advance. */
  fixed: Test;
  sequential: Test;
}

/** Means that differ by less than this share of their size differ by rounding error. */
const ROUNDING = 1e-9;

/**
 * A t test on Welch's degrees of freedom, with the larger of Welch's standard error and the pooled one. They
 * agree on an equal split. A small variant of skewed counts often misses the long tail, and then shows both a
 * low mean and a low variance, which Welch's error alone would take for an effect.
 */
export function compareMeans(control: Estimate, treated: Estimate): MeanComparison {
  const [nc, nt] = [sampleSizeOf(control), sampleSizeOf(treated)];
  const [mc, mt] = [control.mean, treated.mean];
  const [vc, vt] = variancesOf(control, treated);
  const welch = vc + vt;
  const sampling = varianceOfDifference({ ...control, variance: vc }, { ...treated, variance: vt });
  const variance = sampling + varianceFromWeight(control, treated, 1, 1);
  const degrees = 1 / ((vc / welch) ** 2 / (nc - 1) + (vt / welch) ** 2 / (nt - 1));
  const difference = mt - mc;
  const z = difference / Math.sqrt(variance);
  const size = Math.abs(mc) || NaN;
  const relativeVariance =
    (((vt + vc * (mt / mc) ** 2) / size ** 2) * sampling) / welch +
    varianceFromWeight(control, treated, mt / mc, 1) / size ** 2;
  // One side's few contributors leave the variance rough, however many users the other side has.
  const hasFewContributors = nc < control.n || nt < treated.n;
  const observations = hasFewContributors ? 2 * Math.min(nc, nt) : nc + nt;
  return {
    difference,
    standardError: Math.sqrt(variance),
    relative: difference / size,
    relativeError: Math.sqrt(relativeVariance + sharedVariance(control, treated)),
    lift: mc > 0 ? difference / mc : NaN,
    fixed: { p: pValueOfT(z, degrees), width: criticalT(degrees) },
    sequential: { p: sequentialPValue(z, observations), width: sequentialWidth(observations) },
  };
}

/** A ratio's variants count as an unequal split once one has this many times the other's share of contributors. */
const UNEQUAL_SHARES = 1.5;

/** The larger of Welch's and the pooled one. NaN if neither side varies. */
export function varianceOfDifference(control: Estimate, treated: Estimate): number {
  const shares = [control, treated].map((side) => contributorsOf(side) / side.n);
  const isUnequal = Math.max(...shares) >= UNEQUAL_SHARES * Math.min(...shares);
  const [nc, nt] = [control, treated].map((side) => (isUnequal ? contributorsOf(side) : side.n));
  const [vc, vt] = [control.variance, treated.variance];
  const pooled = (((nc - 1) * nc * vc + (nt - 1) * nt * vt) / (nc + nt - 2)) * (1 / nc + 1 / nt);
  return vc + vt > 0 ? Math.max(vc + vt, pooled) : NaN;
}

/** An error in the weight of predictions moves both means at once. It adds this to the variance of b treated - a control. */
export function varianceFromWeight(control: Estimate, treated: Estimate, a: number, b: number): number {
  return (b * (treated.weightError ?? 0) - a * (control.weightError ?? 0)) ** 2;
}

/**
 * The variances of the two means. Where neither side varies and yet they differ, as 0% and 100% do, the smaller
 * side gets the variance that it would have if one of its users had the other's value. For four users a side,
 * p is then 0.028, and Fisher's exact test gives 0.029.
 */
function variancesOf(control: Estimate, treated: Estimate): [control: number, treated: number] {
  const gap = Math.abs(treated.mean - control.mean);
  const differ = gap > ROUNDING * Math.max(Math.abs(control.mean), Math.abs(treated.mean));
  if (control.variance + treated.variance !== 0 || !differ) return [control.variance, treated.variance];
  const [nc, nt] = [contributorsOf(control), contributorsOf(treated)];
  return nt <= nc ? [0, (gap / nt) ** 2] : [(gap / nc) ** 2, 0];
}

/**
 * After CUPED both means hold the mean of x over all users, which is itself an estimate. It cancels in their
 * difference, but not in their ratio, to whose variance the delta method adds this.
 */
function sharedVariance(control: Estimate, treated: Estimate): number {
  if (!control.adjustment || !treated.adjustment) return 0;
  const [mc, mt] = [control.mean, treated.mean];
  const { n, variance, covariance } = control.adjustment;
  const g = -(mt - mc) / mc ** 2;
  const crossed = treated.adjustment.covariance / mc - (covariance * mt) / mc ** 2;
  return Math.max(0, g ** 2 * variance + 2 * g * crossed) / n;
}
