import { Random } from "../../runtime/random.js";
import { defineTask } from "../../runtime/task.js";
import { kMeans } from "../../stats/clustering/k-means.js";
import { silhouette } from "../../stats/clustering/silhouette.js";
import { DIMENSIONS, goalFeatures, UNSCALED, type GoalCounts, type Scaling } from "./goal-features.js";
import type { GoalModel } from "./goal-model.js";
import { nameClusters } from "./name-clusters.js";

const SILHOUETTE_SAMPLE = 2000;

/** Five numbers for each week: its user, then its `GoalCounts`. One user's weeks are together. */
export const WEEK_SIZE = 1 + DIMENSIONS;

/** Weeks with the same counts, which many have. */
interface Kind {
  counts: GoalCounts;
  weeks: number;
  cluster: number;
}

export const CLUSTER_WEEKS = defineTask(import.meta, clusterWeeks);

/** k-means over the distinct counts, each weighted by its weeks. Returns how many mixes there are if they are under k. */
function clusterWeeks({
  weeks,
  k,
  seed,
}: {
  weeks: Int32Array;
  k: number;
  seed: number;
}): Omit<GoalModel, "surface"> | number {
  const kindOfWeek = kindsOf(weeks);
  // In an order of their own, so that the order in which the log arrived does not matter.
  const kinds = [...new Set(kindOfWeek)].sort(
    ({ counts: a }, { counts: b }) => a[0] - b[0] || a[1] - b[1] || a[2] - b[2] || a[3] - b[3],
  );
  const mixes = countMixes(kinds, k);
  if (mixes < k) return mixes;

  const scaling = scalingOf(kinds, kindOfWeek.length);
  const points = new Float64Array(DIMENSIONS * kinds.length);
  kinds.forEach(({ counts }, index) => points.set(goalFeatures(counts, scaling), DIMENSIONS * index));
  const weights = Float64Array.from(kinds, (kind) => kind.weeks);
  const { centres, labels, inertia } = kMeans({ points, dimensions: DIMENSIONS, weights, k, seed });
  kinds.forEach((kind, index) => (kind.cluster = labels[index]));

  const users = countUsers(weeks, kindOfWeek, k);
  const found = users
    .map((_, label) => ({ label, ...profileOf(kinds.filter(({ cluster }) => cluster === label)) }))
    .filter(({ userWeeks }) => userWeeks > 0)
    .sort((a, b) => b.userWeeks - a.userWeeks);
  const names = nameClusters(found.map(({ means }) => means));
  return {
    ...scaling,
    centres: found.map(({ label }) => [...centres.subarray(DIMENSIONS * label, DIMENSIONS * (label + 1))]),
    users: found.map(({ label }) => users[label]),
    userWeeks: kindOfWeek.length,
    inertia,
    silhouette: silhouette(
      points,
      DIMENSIONS,
      labels,
      sampleKinds(kinds, kindOfWeek.length, new Random(seed, 1)),
    ),
    clusters: found.map(({ userWeeks, means: [listens, skips, saves, downstream] }, index) => ({
      index,
      goal: names[index],
      userWeeks,
      share: userWeeks / kindOfWeek.length,
      profile: { listens, skips, saves, downstream },
    })),
  };
}

function kindsOf(weeks: Int32Array): Kind[] {
  const known = new Map<number | string, Kind>();
  const kinds: Kind[] = [];
  for (let at = 0; at < weeks.length; at += WEEK_SIZE) {
    const counts: GoalCounts = [weeks[at + 1], weeks[at + 2], weeks[at + 3], weeks[at + 4]];
    const [a, b, c, d] = counts;
    const key = (a | b | c | d) < 128 ? (a << 21) | (b << 14) | (c << 7) | d : counts.join();
    let kind = known.get(key);
    if (!kind) known.set(key, (kind = { counts, weeks: 0, cluster: 0 }));
    kind.weeks++;
    kinds.push(kind);
  }
  return kinds;
}

/** Counts in the same proportions are one point. Stops at `enough`. */
function countMixes(kinds: Kind[], enough: number): number {
  const mixes = new Set<string>();
  for (const { counts } of kinds) if (mixes.add(goalFeatures(counts, UNSCALED).join()).size === enough) break;
  return mixes.size;
}

function scalingOf(kinds: Kind[], weeks: number): Scaling {
  const features = kinds.map(({ counts }) => goalFeatures(counts, UNSCALED));
  const average = (value: (row: number[]) => number): number =>
    kinds.reduce((sum, kind, index) => sum + kind.weeks * value(features[index]), 0) / weeks;
  const means = UNSCALED.means.map((_, d) => average((row) => row[d]));
  const factors = means.map((mean, d) =>
    features.every((row) => row[d] === features[0][d])
      ? 0
      : 1 / Math.sqrt(average((row) => (row[d] - mean) ** 2)),
  );
  return { means, factors };
}

function profileOf(kinds: Kind[]): { userWeeks: number; means: GoalCounts } {
  const userWeeks = kinds.reduce((sum, { weeks }) => sum + weeks, 0);
  const mean = (d: number): number =>
    kinds.reduce((sum, { counts, weeks }) => sum + weeks * counts[d], 0) / userWeeks;
  return { userWeeks, means: [mean(0), mean(1), mean(2), mean(3)] };
}

function countUsers(weeks: Int32Array, kindOfWeek: Kind[], k: number): number[] {
  const users = new Array<number>(k).fill(0);
  const lastUser = new Int32Array(k);
  kindOfWeek.forEach(({ cluster }, week) => {
    if (lastUser[cluster] !== weeks[WEEK_SIZE * week]) users[cluster]++;
    lastUser[cluster] = weeks[WEEK_SIZE * week];
  });
  return users;
}

/** The kind of each of a sample of weeks, drawn without replacement (Knuth's Algorithm S). */
function sampleKinds(kinds: Kind[], weeks: number, random: Random): number[] {
  const sample: number[] = [];
  let unseen = weeks;
  kinds.forEach((kind, index) => {
    for (let week = 0; week < kind.weeks; week++) {
      if (random.below(unseen--) < SILHOUETTE_SAMPLE - sample.length) sample.push(index);
    }
  });
  return sample;
}
