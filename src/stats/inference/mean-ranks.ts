import { firstAtLeast } from "../../runtime/collections/first-at-least.js";

/**
 * The rank of each value, 1 for the highest. Equal values share the mean of their ranks.
 *
 * @example meanRanks(Float64Array.of(5, 9, 5)) // 2.5, 1, 2.5
 */
export function meanRanks(values: Float64Array): Float64Array {
  // A typed array sorts several times faster by itself than its indexes do by a comparison.
  const sorted = values.slice().sort();
  const n = sorted.length;
  // At the first position of each run of equal values, the rank that they share.
  const rankAt = new Float64Array(n);
  for (let first = 0, next = 0; first < n; first = next) {
    do next++;
    while (sorted[next] === sorted[first]);
    rankAt[first] = n - (first + next - 1) / 2;
  }
  return values.map((value) => rankAt[firstAtLeast(sorted, value)]);
}
