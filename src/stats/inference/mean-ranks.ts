/**
 * The rank of each value, 1 for the highest. Equal values share the mean of their ranks.
 *
 * @example meanRanks(Float64Array.of(5, 9, 5)) // 2.5, 1, 2.5
 */
export function meanRanks(values: Float64Array): Float64Array {
  // A typed array sorts several times faster by itself than its indexes do by a comparison.
  const sorted = values.slice().sort();
  const n = sorted.length;
  const ranks = new Float64Array(n);
  for (let i = 0; i < n; i++) {
    const below = countUpTo(sorted, values[i], false);
    const tied = below + 1 < n && sorted[below + 1] === values[i];
    const notAbove = tied ? countUpTo(sorted, values[i], true) : below + 1;
    ranks[i] = n - (below + notAbove - 1) / 2;
  }
  return ranks;
}

function countUpTo(sorted: Float64Array, value: number, inclusive: boolean): number {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value || (inclusive && sorted[middle] === value)) low = middle + 1;
    else high = middle;
  }
  return low;
}
