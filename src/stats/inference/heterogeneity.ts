import { chiSquaredTail } from "./chi-squared.js";
import { compareMeans, varianceFromWeight, varianceOfDifference } from "./compare-means.js";
import { contributorsOf, type Estimate } from "./moments.js";
import { sequentialPValue } from "./sequential.js";

/** One part of the users, with its two sides. */
export type Part = [control: Estimate, treated: Estimate];

/** A test that several independent parts have one effect. Its figures are NaN for under two parts. */
export interface Heterogeneity {
  /** If they have, it is chi-squared on `degrees`. */
  q: number;
  degrees: number;
  /** Valid for one look, at a time chosen in advance. */
  fixed: number;
  /** Valid however often one looks. */
  sequential: number;
}

/** Cochran's Q: Σ w (d - D)², where d is a part's difference, w is 1 / var(d), and D is the mean of d weighted by w. */
export function testEqualDifferences(parts: Part[]): Heterogeneity {
  const effects = parts.map((part) => compareMeans(...part));
  const weighted = (term: (difference: number) => number): number =>
    effects.reduce((sum, { difference, standardError }) => sum + term(difference) / standardError ** 2, 0);
  const common = weighted((d) => d) / weighted(() => 1);
  return testOf(
    parts,
    weighted((d) => (d - common) ** 2),
  );
}

/**
 * The same for lifts: the least, over the ratios ρ from 0 up, of Σ (t - ρ c)² / var(t - ρ c), where t and c are a part's
 * two means. As in Fieller's interval, no noisy mean is divided by and no logarithm is taken, so a part whose treated
 * users all fall to 0 counts like any other.
 */
export function testEqualLifts(parts: Part[]): Heterogeneity {
  const sides = parts.map(([control, treated]): Part => [
    varying(control, treated),
    varying(treated, control),
  ]);
  // With s = ρ / (1 + ρ), all the ratios lie from 0 to 1.
  const misfit = (s: number): number =>
    sides.reduce((sum, [control, treated]) => {
      const [c, t] = [scaled(control, s), scaled(treated, 1 - s)];
      const variance =
        varianceOfDifference(c, t) +
        sharedVariance(control, treated, s) +
        varianceFromWeight(control, treated, s, 1 - s);
      return sum + (t.mean - c.mean) ** 2 / variance;
    }, 0);
  return testOf(parts, leastOf(misfit));
}

function testOf(parts: Part[], q: number): Heterogeneity {
  const degrees = parts.length - 1;
  if (degrees < 1) return { q: NaN, degrees: NaN, fixed: NaN, sequential: NaN };
  const users = parts.reduce((sum, [control, treated]) => sum + control.n + treated.n, 0);
  return {
    q,
    degrees,
    fixed: chiSquaredTail(q, degrees),
    sequential: sequentialPValue(Math.sqrt(q), users, degrees),
  };
}

function scaled({ n, contributors, mean, variance }: Estimate, factor: number): Estimate {
  return { n, contributors, mean: factor * mean, variance: factor ** 2 * variance };
}

/**
 * A side whose users are all alike, as with no purchase yet, is not known exactly. It gets the variance that it would
 * have if one of them stood out by as much as the other side's users typically do.
 */
function varying(side: Estimate, other: Estimate): Estimate {
  if (side.variance > 0) return side;
  const gap = Math.abs(other.mean - side.mean);
  const spread = contributorsOf(other) * other.variance;
  const step = gap > 0 ? gap + spread / gap : Math.sqrt(spread);
  return { ...side, variance: (step / contributorsOf(side)) ** 2 };
}

/** After CUPED both means hold the mean of x, whose error cancels in (1 - s) t - s c only if the lift is 0. */
function sharedVariance(control: Estimate, treated: Estimate, s: number): number {
  if (!control.adjustment || !treated.adjustment) return 0;
  const { n, variance, covariance } = control.adjustment;
  const g = 1 - 2 * s;
  return (
    Math.max(0, g ** 2 * variance + 2 * g * ((1 - s) * treated.adjustment.covariance - s * covariance)) / n
  );
}

const STEPS = 40;
const ROUNDS = 8;

/** The least value from 0 to 1, on a grid that closes in on its best point. A grid is not caught by a second dip. */
function leastOf(valueAt: (s: number) => number): number {
  let [from, to, least] = [0, 1, Infinity];
  for (let round = 0; round < ROUNDS; round++) {
    const step = (to - from) / STEPS;
    const values = Array.from({ length: STEPS + 1 }, (_, at) => valueAt(from + at * step));
    least = Math.min(...values);
    const best = from + values.indexOf(least) * step;
    [from, to] = [Math.max(0, best - step), Math.min(1, best + step)];
  }
  return least;
}
