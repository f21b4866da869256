import { binomialTail } from "./exact-binomial.js";

/**
 * The p of a test that no count is larger than its weight explains: the least of the counts' exact binomial tails, with
 * Bonferroni's correction. Unlike chi-squared, it holds for a handful of counts under very unequal weights.
 */
export function excessPValue(counts: number[], weights: number[]): number {
  const [total, weight] = [counts, weights].map((values) => values.reduce((sum, value) => sum + value, 0));
  const tails = counts.map((count, cell) => binomialTail(count, total, weights[cell] / weight));
  return Math.min(1, counts.length * tails.reduce((least, tail) => Math.min(least, tail), 1));
}
