import { squaredDistance } from "./k-means.js";

/**
 * The mean of (b - a) / max(a, b) over the points of `sample`, where a is a point's mean distance to the rest of
 * its cluster and b that to the nearest other cluster (Rousseeuw, 1987). A point alone in its cluster scores 0.
 * Null if the sample has under two clusters.
 */
export function silhouette(
  points: Float64Array,
  dimensions: number,
  labels: Int32Array,
  sample: number[],
): number | null {
  const sizes: number[] = [];
  for (const i of sample) sizes[labels[i]] = (sizes.at(labels[i]) ?? 0) + 1;
  if (sizes.filter(Boolean).length < 2) return null;
  let total = 0;
  for (const i of sample) {
    const own = labels[i];
    if (sizes[own] === 1) continue;
    const sums = new Float64Array(sizes.length);
    for (const j of sample) sums[labels[j]] += Math.sqrt(squaredDistance(points, i, points, j, dimensions));
    const a = sums[own] / (sizes[own] - 1);
    const b = sizes.reduce(
      (least, size, label) => (label === own ? least : Math.min(least, sums[label] / size)),
      Infinity,
    );
    total += (b - a) / Math.max(a, b);
  }
  return total / sample.length;
}
