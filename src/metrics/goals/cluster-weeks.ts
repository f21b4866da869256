import { Random } from "../../runtime/random.js";
import { defineTask } from "../../runtime/task.js";
import { kMeans } from "../../stats/clustering/k-means.js";
import { silhouette } from "../../stats/clustering/silhouette.js";
import { countUsers } from "../fitting/calibration.js";
import { DIMENSIONS, goalFeatures, UNSCALED, type GoalCounts, type Scaling } from "./goal-features.js";
import type { GoalModel } from "./goal-model.js";
import { nameClusters } from "./name-clusters.js";

const SILHOUETTE_SAMPLE = 2000;

interface GoalProblem {
  /** `WEEK_SIZE` numbers for each week: its user, and then its `GoalCounts`. */
  weeks: Int32Array;
  k: number;
  seed: number;
}

const WEEK_SIZE = 1 + DIMENSIONS;

/** The weeks that have the same counts. There are far fewer kinds than weeks. */
interface Kind {
  counts: GoalCounts;
  /** Where each of these weeks starts in the list. */
  weeks: number[];
}

export const CLUSTER_WEEKS = defineTask(import.meta, clusterWeeks);

/**
 * Runs k-means over the kinds, each weighted by its weeks. If the weeks have fewer than k different mixes of signals,
 * it returns that number in place of a model.
 */
function clusterWeeks({ weeks, k, seed }: GoalProblem): Omit<GoalModel, "surface"> | number {
  const kinds = kindsOf(weeks);
  const allWeeks = weeks.length / WEEK_SIZE;
  const mixes = countMixes(kinds, k);
  if (mixes < k) return mixes;

  const scaling = scalingOf(kinds, allWeeks);
  const points = new Float64Array(DIMENSIONS * kinds.length);
  kinds.forEach(({ counts }, index) => points.set(goalFeatures(counts, scaling), DIMENSIONS * index));
  const weights = Float64Array.from(kinds, (kind) => kind.weeks.length);
  const { centres, labels, inertia } = kMeans({ points, dimensions: DIMENSIONS, weights, k, seed });

  const kindsIn = (label: number): Kind[] => kinds.filter((_, index) => labels[index] === label);
  const found = Array.from({ length: k }, (_, label) => ({ label, ...profileOf(kindsIn(label), weeks) }))
    .filter(({ userWeeks }) => userWeeks > 0)
    .sort((a, b) => b.userWeeks - a.userWeeks);
  const names = nameClusters(found.map(({ means }) => means));
  return {
    ...scaling,
    centres: found.map(({ label }) => [...centres.subarray(DIMENSIONS * label, DIMENSIONS * (label + 1))]),
    users: found.map(({ users }) => users),
    userWeeks: allWeeks,
    inertia,
    silhouette: silhouette(points, DIMENSIONS, labels, sampleKinds(kinds, allWeeks, new Random(seed, 1))),
    clusters: found.map(({ userWeeks, means: [listens, skips, saves, downstream] }, index) => ({
      index,
      goal: names[index],
      userWeeks,
      share: userWeeks / allWeeks,
      profile: { listens, skips, saves, downstream },
    })),
  };
}

/** Sorted by their counts, so that the order in which the log arrived does not matter. */
function kindsOf(weeks: Int32Array): Kind[] {
  const kinds = new Map<number | string, Kind>();
  for (let at = 0; at < weeks.length; at += WEEK_SIZE) {
    const counts: GoalCounts = [weeks[at + 1], weeks[at + 2], weeks[at + 3], weeks[at + 4]];
    const key = keyOf(counts);
    const kind = kinds.get(key);
    if (kind) kind.weeks.push(at);
    else kinds.set(key, { counts, weeks: [at] });
  }
  return [...kinds.values()].sort(
    ({ counts: a }, { counts: b }) => a[0] - b[0] || a[1] - b[1] || a[2] - b[2] || a[3] - b[3],
  );
}

/** Counts that fit in seven bits each are packed into one integer, which a Map finds faster than a text. */
function keyOf([a, b, c, d]: GoalCounts): number | string {
  return (a | b | c | d) < 128 ? (a << 21) | (b << 14) | (c << 7) | d : `${a},${b},${c},${d}`;
}

/** Counts in the same proportions are one mix, and one point to k-means. It stops counting at `enough`. */
function countMixes(kinds: Kind[], enough: number): number {
  const mixes = new Set<string>();
  for (const { counts } of kinds) if (mixes.add(goalFeatures(counts, UNSCALED).join()).size === enough) break;
  return mixes.size;
}

function scalingOf(kinds: Kind[], weeks: number): Scaling {
  const features = kinds.map(({ counts }) => goalFeatures(counts, UNSCALED));
  const average = (value: (row: number[]) => number): number =>
    kinds.reduce((sum, kind, index) => sum + kind.weeks.length * value(features[index]), 0) / weeks;
  const means = UNSCALED.means.map((_, d) => average((row) => row[d]));
  const factors = means.map((mean, d) =>
    features.every((row) => row[d] === features[0][d])
      ? 0
      : 1 / Math.sqrt(average((row) => (row[d] - mean) ** 2)),
  );
  return { means, factors };
}

function profileOf(kinds: Kind[], list: Int32Array): { userWeeks: number; users: number; means: GoalCounts } {
  const starts: number[] = [];
  for (const kind of kinds) for (const start of kind.weeks) starts.push(start);
  const mean = (d: number): number =>
    kinds.reduce((sum, { counts, weeks }) => sum + weeks.length * counts[d], 0) / starts.length;
  const means: GoalCounts = [mean(0), mean(1), mean(2), mean(3)];
  return { userWeeks: starts.length, users: countUsers(starts, list), means };
}

/** The kind of each of a sample of weeks, drawn without replacement (Knuth's Algorithm S). */
function sampleKinds(kinds: Kind[], weeks: number, random: Random): number[] {
  const sample: number[] = [];
  let unseen = weeks;
  kinds.forEach((kind, index) => {
    for (let week = 0; week < kind.weeks.length; week++) {
      if (random.below(unseen--) < SILHOUETTE_SAMPLE - sample.length) sample.push(index);
    }
  });
  return sample;
}
