import { gaussianMixture, type Component, type Mixture } from "./gaussian-mixture.js";
import { kMeans } from "./k-means.js";

export interface MixtureChoice {
  /** The numbers of components to try. Neither counts for more than the number of distinct values. */
  fewest: number;
  most: number;
  /** Above 0. See `EmSettings`. */
  addedVariance: number;
  seed: number;
}

export interface BestMixture {
  /** By rising mean. */
  components: Component[];
  bic: number;
}

/** The tolerances of a rough fit and of a fine one. */
const ROUGH = 1e-3;
const FINE = 1e-5;

/** A rough fit is refined if its BIC is within this of the best, since refining can gain about so much. */
const SLACK = 10;

/**
 * The Gaussian mixture with the lowest BIC = (3k - 1) ln n - 2 ln L (Schwarz, 1978). Each number of
 * components k starts from k-means and is fitted roughly, and only the contenders are fitted finely. The
 * largest k goes first: a k that would lose even with that fit's likelihood is passed over. The order of
 * the values does not matter.
 */
export function bestMixture(unsorted: ArrayLike<number>, choice: MixtureChoice): BestMixture {
  const values = Float64Array.from(unsorted).sort();
  const { addedVariance, seed } = choice;
  const most = Math.min(choice.most, new Set(values).size);
  const bic = (k: number, logLikelihood: number): number =>
    (3 * k - 1) * Math.log(values.length) - 2 * logLikelihood;
  const bicOf = ({ components, logLikelihood }: Mixture): number => bic(components.length, logLikelihood);
  const roughFit = (k: number): Mixture =>
    gaussianMixture(values, clustersAsComponents(values, k, addedVariance, seed), {
      addedVariance,
      tolerance: ROUGH,
    });

  const fits = [roughFit(most)];
  const contends = (candidate: number): boolean => candidate < Math.min(...fits.map(bicOf)) + SLACK;
  for (let k = choice.fewest; k < most && contends(bic(k, fits[0].logLikelihood)); k++)
    fits.push(roughFit(k));
  const best = fits
    .filter((fit) => contends(bicOf(fit)))
    .map(({ components }) => gaussianMixture(values, components, { addedVariance, tolerance: FINE }))
    .reduce((best, fit) => (bicOf(fit) < bicOf(best) ? fit : best));
  return { components: best.components.sort((a, b) => a.mean - b.mean), bic: bicOf(best) };
}

function clustersAsComponents(
  points: Float64Array,
  k: number,
  addedVariance: number,
  seed: number,
): Component[] {
  const weights = new Float64Array(points.length).fill(1);
  const { centres, labels } = kMeans({ points, dimensions: 1, weights, k, seed, starts: 1 });
  const clusters = Array.from(centres, (mean) => ({ mean, size: 0, squares: 0 }));
  for (let i = 0; i < points.length; i++) {
    const cluster = clusters[labels[i]];
    cluster.size++;
    cluster.squares += (points[i] - cluster.mean) ** 2;
  }
  return clusters
    .filter(({ size }) => size > 0)
    .map(({ mean, size, squares }) => ({
      weight: size / points.length,
      mean,
      variance: squares / size + addedVariance,
    }));
}
