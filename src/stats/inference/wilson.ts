import type { Interval } from "./interval.js";
import { Z } from "./student.js";

/**
 * The score interval for a proportion p seen in n trials (Wilson, 1927). n need not be whole.
 *
 * @example wilson(1, 6) // 0.6097 to 1
 */
export function wilson(p: number, n: number): Interval {
  const k = (Z * Z) / n;
  const centre = (p + k / 2) / (1 + k);
  const halfWidth = Math.sqrt(k * p * (1 - p) + (k * k) / 4) / (1 + k);
  return { lower: p === 0 ? 0 : centre - halfWidth, upper: p === 1 ? 1 : centre + halfWidth };
}
