import betaCdf from "@stdlib/stats-base-dists-beta-cdf";
import betaQuantile from "@stdlib/stats-base-dists-beta-quantile";
import type { Interval } from "./interval.js";
import { Z } from "./student.js";

const MASS = 0.95;
const MOST_STEPS = 100;
const CONVERGED = 1e-10;

/** The derivative of a normal distribution's mass within ±z, at `Z`. */
const NORMAL_SLOPE = Math.sqrt(2 / Math.PI) * Math.exp((-Z * Z) / 2);

/**
 * The shortest interval that holds 95% of Beta(a, b), where a or b is above 1. Its ends have equal density,
 * z²/2 below the mode's in logs. A normal distribution has z = 1.96, and the secant method starts there.
 *
 * @example betaHdi(3, 4) // 0.1048 to 0.7613, where equal tails give 0.1181 to 0.7772
 */
export function betaHdi(a: number, b: number): Interval {
  if (a <= 1) return { lower: 0, upper: betaQuantile(MASS, a, b) };
  if (b <= 1) return { lower: betaQuantile(1 - MASS, a, b), upper: 1 };
  let [low, high] = [0, 2 * Z];
  let [z, slope, lastZ, lastExcess] = [Z, NORMAL_SLOPE, Z, 0];
  for (let step = 0; ; step++) {
    const [lower, upper] = [levelPoint(a - 1, b - 1, -z), levelPoint(a - 1, b - 1, z)];
    const excess = betaCdf(upper, a, b) - betaCdf(lower, a, b) - MASS;
    if (Math.abs(excess) < CONVERGED || step === MOST_STEPS) return { lower, upper };
    if (excess > 0) high = z;
    else low = z;
    if (step > 0) slope = (excess - lastExcess) / (z - lastZ);
    [lastZ, lastExcess] = [z, excess];
    z -= excess / slope;
    if (!(z > low && z < high)) z = (low + high) / 2;
  }
}

/**
 * Where p ln x + q ln(1 - x) is z²/2 below its top, on the side that z's sign gives. The function is concave
 * in s, the distance from the top in logits, so Newton's method cannot fail.
 */
function levelPoint(p: number, q: number, z: number): number {
  if (z > 0) return 1 - levelPoint(q, p, -z);
  const mode = p / (p + q);
  let s = z * Math.sqrt(1 / p + 1 / q);
  for (let step = 0; step < MOST_STEPS; step++) {
    const growth = Math.expm1(s);
    const height = p * s - (p + q) * Math.log1p(mode * growth) + (z * z) / 2;
    const change = height / ((-q * mode * growth) / (1 + mode * growth));
    s -= change;
    if (Math.abs(change / s) < 1e-8) break;
  }
  return p / (p + q * Math.exp(-s));
}
