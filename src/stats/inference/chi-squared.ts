import gammainc from "@stdlib/math-base-special-gammainc";

/** The chance of a chi-squared value this high. It is the upper tail itself: 1 - cdf would lose a small p to rounding. */
export function chiSquaredTail(value: number, degrees: number): number {
  return value === Infinity ? 0 : gammainc(value / 2, degrees / 2, true, true);
}
