import { decay } from "./decay.js";

export interface Component {
  weight: number;
  mean: number;
  variance: number;
}

export interface Mixture {
  components: Component[];
  logLikelihood: number;
}

export interface EmSettings {
  /** Added to each variance at every M step, so that a component on repeated values cannot collapse. */
  addedVariance: number;
  /** A step that changes the mean log likelihood by less than this is the last. */
  tolerance: number;
}

const MOST_STEPS = 500;

/** Keeps a component that has lost all its values from dividing by zero. */
const LEAST_MASS = 1e-15;

/**
 * Improves a mixture of one-dimensional Gaussians by expectation and maximisation (Dempster, Laird and
 * Rubin, 1977). The E step shares each value among the components in proportion to their densities; the M
 * step gives each component the weight, mean and variance of its share.
 */
export function gaussianMixture(values: Float64Array, start: Component[], settings: EmSettings): Mixture {
  let components = start;
  for (let step = 1, previous = -Infinity; ; step++) {
    const { logLikelihood, next } = emStep(values, components, settings.addedVariance);
    const settled = Math.abs(logLikelihood - previous) < settings.tolerance * values.length;
    if (settled || step === MOST_STEPS) return { components, logLikelihood };
    [components, previous] = [next, logLikelihood];
  }
}

/** The mixture's density at x, with `addedVariance` added to each component's. */
export function mixtureDensity(components: Component[], x: number, addedVariance = 0): number {
  let density = 0;
  for (const { weight, mean, variance } of components) {
    const twice = 2 * (variance + addedVariance);
    density += (weight * Math.exp(-((x - mean) * (x - mean)) / twice)) / Math.sqrt(Math.PI * twice);
  }
  return density;
}

function emStep(
  values: Float64Array,
  components: Component[],
  addedVariance: number,
): { logLikelihood: number; next: Component[] } {
  const k = components.length;
  const means = components.map(({ mean }) => mean);
  const curvatures = components.map(({ variance }) => 0.5 / variance);
  const heights = components.map(({ weight, variance }) =>
    Math.log(weight / Math.sqrt(2 * Math.PI * variance)),
  );
  const masses = components.map(() => LEAST_MASS);
  const [terms, sums, squares] = [new Float64Array(k), new Float64Array(k), new Float64Array(k)];
  // The log likelihood is a sum of the logarithms of each value's `total`, which lies between 1 and k. The totals are
  // multiplied instead, and a logarithm is taken only when their product nears overflow.
  let [logLikelihood, product] = [0, 1];
  for (let i = 0; i < values.length; i++) {
    const x = values[i];
    let highest = -Infinity;
    for (let j = 0; j < k; j++) {
      terms[j] = heights[j] - curvatures[j] * (x - means[j]) * (x - means[j]);
      if (terms[j] > highest) highest = terms[j];
    }
    let total = 0;
    for (let j = 0; j < k; j++) total += terms[j] = decay(highest - terms[j]);
    logLikelihood += highest;
    if ((product *= total) > 1e300 || i === values.length - 1) {
      logLikelihood += Math.log(product);
      product = 1;
    }
    for (let j = 0; j < k; j++) {
      const share = terms[j] / total;
      masses[j] += share;
      sums[j] += share * (x - means[j]);
      squares[j] += share * (x - means[j]) * (x - means[j]);
    }
  }
  const next = masses.map((mass, j) => ({
    weight: mass / values.length,
    mean: means[j] + sums[j] / mass,
    variance: Math.max(0, squares[j] / mass - (sums[j] / mass) ** 2) + addedVariance,
  }));
  return { logLikelihood, next };
}
