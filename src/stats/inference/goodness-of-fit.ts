import { chiSquaredTail } from "./chi-squared.js";

/** The p of Pearson's chi-squared test that counts follow these weights. NaN for under two cells or no counts. */
export function goodnessOfFit(counts: number[], weights: number[]): number {
  const [total, weight] = [counts, weights].map((values) => values.reduce((sum, value) => sum + value, 0));
  if (counts.length < 2 || total === 0) return NaN;
  const chiSquared = counts.reduce((sum, count, cell) => {
    const expected = (total * weights[cell]) / weight;
    return count === expected ? sum : sum + (count - expected) ** 2 / expected;
  }, 0);
  return chiSquaredTail(chiSquared, counts.length - 1);
}
