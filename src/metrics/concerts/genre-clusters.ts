import { offloaded } from "../../runtime/in-worker.js";
import { defineTask } from "../../runtime/task.js";
import { kMeans } from "../../stats/clustering/k-means.js";
import { genreShares } from "../taste/genre-shares.js";
import type { Listener } from "./audience.js";

/** The audience's commonest genres have a dimension each, and the rest share one. */
const MOST_GENRES = 40;
const FEW_DISTANCES = 10_000;

const K_MEANS = defineTask(import.meta, kMeans);

/**
 * Up to `count` clusters of the listeners whose top tracks have genres, by k-means on the square root of
 * each genre's share of those tracks. Without the root, everyone's largest genre would decide alone.
 */
export async function genreClusters(
  audience: Listener[],
  count: number,
  seed: number,
): Promise<Listener[][]> {
  const listeners = audience.filter(({ profile }) => profile.genres.size > 0);
  if (listeners.length === 0) return [];
  const common = genreShares(listeners.map(({ profile }) => profile)).slice(0, MOST_GENRES);
  const places = new Map(common.map(({ genre }, place) => [genre, place]));
  const dimensions = common.length + 1;

  const points = new Float64Array(listeners.length * dimensions);
  const distinct = new Set<string>();
  listeners.forEach(({ profile }, index) => {
    const point = points.subarray(index * dimensions, (index + 1) * dimensions);
    for (const [genre, tracks] of profile.genres) point[places.get(genre) ?? common.length] += tracks;
    const total = point.reduce((sum, tracks) => sum + tracks);
    point.forEach((tracks, at) => (point[at] = Math.sqrt(tracks / total)));
    if (distinct.size < count) distinct.add(point.join());
  });

  const k = distinct.size;
  const problem = { points, dimensions, weights: new Float64Array(listeners.length).fill(1), k, seed };
  const { labels } = await offloaded(points.length * k > FEW_DISTANCES, K_MEANS, problem);
  return Array.from({ length: k }, (_, label) =>
    listeners.filter((_, index) => labels[index] === label),
  ).filter((cluster) => cluster.length > 0);
}
