import { Random } from "../../runtime/random.js";

export interface KMeansProblem {
  /** The coordinates of all points in one array, `dimensions` numbers for each. */
  points: Float64Array;
  dimensions: number;
  /** How many times each point occurs. */
  weights: Float64Array;
  /** At most the number of distinct points. */
  k: number;
  seed: number;
  /** How many runs to take the best of; 10 if left out. */
  starts?: number;
}

export interface KMeans {
  /** Laid out as the points are. */
  centres: Float64Array;
  /** The nearest centre of each point. */
  labels: Int32Array;
  /** The weighted sum of squared distances to those centres. */
  inertia: number;
}

const STARTS = 10;
const MOST_STEPS = 300;

/** A step that gains less than this share of the inertia is the last. */
const SETTLED = 1e-6;

/** Lloyd's algorithm from k-means++ starts (Arthur and Vassilvitskii, 2007): the best of several. */
export function kMeans(problem: KMeansProblem): KMeans {
  const random = new Random(problem.seed);
  return Array.from({ length: problem.starts ?? STARTS }, () =>
    lloyd(problem, spreadCentres(problem, random)),
  ).reduce((best, run) => (run.inertia < best.inertia ? run : best));
}

/** Between the `i`th point of `a` and the `j`th of `b`. */
export function squaredDistance(
  a: ArrayLike<number>,
  i: number,
  b: ArrayLike<number>,
  j: number,
  dimensions: number,
): number {
  let sum = 0;
  for (let d = 0; d < dimensions; d++) {
    const difference = a[i * dimensions + d] - b[j * dimensions + d];
    sum += difference * difference;
  }
  return sum;
}

/** Each centre is a point, drawn in proportion to its squared distance from the nearest centre so far. */
function spreadCentres({ points, dimensions, weights, k }: KMeansProblem, random: Random): Float64Array {
  const centres = new Float64Array(k * dimensions);
  const chances = weights.slice();
  for (let centre = 0; centre < k; centre++) {
    const drawn = random.weighted(chances);
    centres.set(points.subarray(drawn * dimensions, (drawn + 1) * dimensions), centre * dimensions);
    for (let i = 0; i < weights.length; i++) {
      const chance = weights[i] * squaredDistance(points, i, centres, centre, dimensions);
      if (centre === 0 || chance < chances[i]) chances[i] = chance;
    }
  }
  return centres;
}

function lloyd({ points, dimensions, weights, k }: KMeansProblem, centres: Float64Array): KMeans {
  const labels = new Int32Array(weights.length);
  for (let step = 1, previous = Infinity; ; step++) {
    const sums = new Float64Array(centres.length);
    const sizes = new Float64Array(k);
    let inertia = 0;
    for (let i = 0; i < weights.length; i++) {
      let least = Infinity;
      let label = 0;
      for (let centre = 0; centre < k; centre++) {
        const distance = squaredDistance(points, i, centres, centre, dimensions);
        if (distance >= least) continue;
        least = distance;
        label = centre;
      }
      labels[i] = label;
      inertia += weights[i] * least;
      sizes[label] += weights[i];
      for (let d = 0; d < dimensions; d++)
        sums[label * dimensions + d] += weights[i] * points[i * dimensions + d];
    }
    if (previous - inertia <= SETTLED * inertia || step === MOST_STEPS) return { centres, labels, inertia };
    previous = inertia;
    for (let at = 0; at < centres.length; at++) {
      const size = sizes[Math.floor(at / dimensions)];
      if (size > 0) centres[at] = sums[at] / size;
    }
  }
}
