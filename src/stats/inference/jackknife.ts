/**
 * The standard error of an estimate from its G replicates, each made without one group of the data:
 * the root of (G - 1)/G times their sum of squares about their mean (Tukey, 1958).
 * NaN under two replicates, or if one is NaN.
 *
 * @example jackknifeError([2.5, 2, 1.5]) // 0.5774, the standard error of the mean of 1, 2 and 3
 */
export function jackknifeError(replicates: number[]): number {
  const groups = replicates.length;
  if (groups < 2) return NaN;
  const mean = replicates.reduce((sum, value) => sum + value, 0) / groups;
  const squares = replicates.reduce((sum, value) => sum + (value - mean) ** 2, 0);
  return Math.sqrt(((groups - 1) / groups) * squares);
}
