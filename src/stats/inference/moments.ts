import { around, type Interval } from "./interval.js";
import { criticalT } from "./student.js";

/** A mean, and the variance of that mean. NaN where the data give none. */
export interface Estimate {
  n: number;
  mean: number;
  variance: number;
  /** For a ratio, how many of the n have a denominator. */
  contributors?: number;
  /** For a mean of y - c, where c is centred on all groups together. */
  adjustment?: {
    /** The size of all groups, and the variance of c over them. */
    n: number;
    variance: number;
    /** Of c with y - c, within this group. */
    covariance: number;
  };
  /**
   * For a prediction-powered mean: how far it falls if the weight that all groups give their predictions rises by its
   * standard error. `variance` leaves this out.
   */
  weightError?: number;
}

/** How many users an estimate rests on. Those with no denominator say next to nothing of a ratio. */
export function contributorsOf({ n, contributors = n }: Estimate): number {
  return contributors;
}

/** With fewer contributors than this, a ratio's variance is too rough to be taken as that of all n users. */
const FEW_CONTRIBUTORS = 25;

/** The sample size that sets the width of an estimate's intervals. */
export function sampleSizeOf(estimate: Estimate): number {
  const contributors = contributorsOf(estimate);
  return contributors < FEW_CONTRIBUTORS ? contributors : estimate.n;
}

/**
 * The number of pairs, the number whose x is not 0, the first pair, and the sums of the others' differences from it and
 * of their products.
 */
export type MomentSums = Record<"n" | "withX" | "y0" | "x0" | "y" | "x" | "yy" | "xx" | "xy", number>;

/**
 * The running means, variances and covariance of pairs (y, x). Sums are taken about the first pair, which
 * keeps them accurate, and makes the variance of a constant exactly 0 (Chan, Golub and LeVeque, 1983).
 */
export class Moments {
  readonly sums: MomentSums = { n: 0, withX: 0, y0: NaN, x0: NaN, y: 0, x: 0, yy: 0, xx: 0, xy: 0 };

  get n(): number {
    return this.sums.n;
  }

  add(y: number, x = 0): void {
    const { sums } = this;
    if (sums.n++ === 0) [sums.y0, sums.x0] = [y, x];
    sums.withX += +(x !== 0);
    const dy = y - sums.y0;
    const dx = x - sums.x0;
    sums.y += dy;
    sums.x += dx;
    sums.yy += dy * dy;
    sums.xx += dx * dx;
    sums.xy += dx * dy;
  }

  /** Adds the pairs behind other sums, which are first moved to this one's origin. */
  merge({ n, withX, y0, x0, y, x, yy, xx, xy }: MomentSums): void {
    const { sums } = this;
    if (n === 0) return;
    if (sums.n === 0) [sums.y0, sums.x0] = [y0, x0];
    const dy = y0 - sums.y0;
    const dx = x0 - sums.x0;
    sums.n += n;
    sums.withX += withX;
    sums.y += y + n * dy;
    sums.x += x + n * dx;
    sums.yy += yy + 2 * dy * y + n * dy * dy;
    sums.xx += xx + 2 * dx * x + n * dx * dx;
    sums.xy += xy + dx * y + dy * x + n * dx * dy;
  }

  addZeros(n: number): void {
    this.merge({ n, withX: 0, y0: 0, x0: 0, y: 0, x: 0, yy: 0, xx: 0, xy: 0 });
  }

  get meanY(): number {
    return this.sums.y0 + this.sums.y / this.n;
  }

  get meanX(): number {
    return this.sums.x0 + this.sums.x / this.n;
  }

  get varianceX(): number {
    return (this.sums.xx - this.sums.x ** 2 / this.n) / (this.n - 1);
  }

  get covariance(): number {
    return (this.sums.xy - (this.sums.x * this.sums.y) / this.n) / (this.n - 1);
  }

  /** Several groups taken together. The slope is cov(x, y) / var(x), and 0 if x is constant. */
  static pool(all: Moments[]): { n: number; meanX: number; varianceX: number; slope: number } {
    const groups = all.filter(({ n }) => n > 0);
    const total = (term: (group: Moments) => number): number =>
      groups.reduce((sum, group) => sum + term(group), 0);
    const size = total(({ n }) => n);
    const meanX = total((group) => group.n * group.meanX) / size;
    const xx = total(({ n, sums, meanX: own }) => sums.xx - sums.x ** 2 / n + n * (own - meanX) ** 2);
    const xy = total(
      ({ n, sums, meanX: own, meanY }) => sums.xy - (sums.x * sums.y) / n + n * (own - meanX) * meanY,
    );
    // Groups with one and the same x can still differ from their mean by rounding error.
    const varies = xx > 1e-20 * size * meanX ** 2;
    return { n: size, meanX, varianceX: xx / (size - 1), slope: varies ? xy / xx : 0 };
  }

  /** The mean of y. */
  mean(): Estimate {
    return this.adjustedMean(0, 0);
  }

  /** The mean of y - θ (x - centre). */
  adjustedMean(theta: number, centre: number): Estimate {
    const { n } = this;
    const { x, y, xx, xy, yy } = this.sums;
    const squares = yy - 2 * theta * xy + theta * theta * xx - (y - theta * x) ** 2 / n;
    // Where x explains y exactly, what is left is rounding error.
    const variance = n < 2 ? NaN : squares > 1e-12 * yy ? squares / (n - 1) / n : 0;
    return { n, mean: this.meanY - theta * (this.meanX - centre), variance };
  }

  /**
   * R = Σy / Σx. By the delta method, its variance is that of the mean of (y - R x) / mean x. A lone contributor sets R,
   * so their residual says nothing of how it varies.
   */
  ratio(): Estimate {
    const mean = this.meanX > 0 ? this.meanY / this.meanX : NaN;
    const contributors = this.sums.withX;
    const variance =
      Number.isNaN(mean) || contributors < 2 ? NaN : this.adjustedMean(mean, 0).variance / this.meanX ** 2;
    return { n: this.n, contributors, mean, variance };
  }
}

/** Null in place of NaN or an infinity, as the API gives a figure that the data cannot. */
export function orNull(figure: number): number | null {
  return Number.isFinite(figure) ? figure : null;
}

/** The mean with Student's interval. */
export function summarise(estimate: Estimate): {
  mean: number | null;
  interval: Interval | null;
} {
  const { mean, variance } = estimate;
  return {
    mean: orNull(mean),
    interval: Number.isFinite(variance)
      ? around(mean, criticalT(sampleSizeOf(estimate) - 1) * Math.sqrt(variance))
      : null,
  };
}
