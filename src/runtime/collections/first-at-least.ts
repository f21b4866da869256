/** The position of the first of these ascending values that is `value` or more, or `end` if none is. */
export function firstAtLeast(
  sorted: ArrayLike<number>,
  value: number,
  start = 0,
  end = sorted.length,
): number {
  let low = start;
  for (let high = end; low < high;) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}
