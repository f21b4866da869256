/** The share of the wanted items that are among the first k of a ranking. */
export function recall(ranking: number[], wanted: ReadonlySet<number>, k: number): number {
  return ranking.slice(0, k).filter((item) => wanted.has(item)).length / wanted.size;
}

/**
 * Normalised discounted cumulative gain: a wanted item at rank i gains 1 / log2(i + 1), and the sum over the
 * first k is divided by that of the best ranking.
 *
 * @example ndcg([7, 3], new Set([3]), 10) // 0.6309
 */
export function ndcg(ranking: number[], wanted: ReadonlySet<number>, k: number): number {
  let [gain, best] = [0, 0];
  for (let index = 0; index < k; index++) {
    const discount = 1 / Math.log2(index + 2);
    if (wanted.has(ranking[index])) gain += discount;
    if (index < wanted.size) best += discount;
  }
  return gain / best;
}
