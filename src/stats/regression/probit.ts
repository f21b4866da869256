import normalCdf from "@stdlib/stats-base-dists-normal-cdf";
import { inverse } from "ml-matrix";
import { dot } from "../linear/dot.js";

/** Trials that share their predictors. */
export interface Binomial {
  x: number[];
  successes: number;
  trials: number;
}

export interface Probit {
  coefficients: number[];
  /** The inverse of the observed information. */
  covariance: number[][];
}

const MOST_STEPS = 200;

/** Newton's decrement: twice the log likelihood that is still to gain. */
const CONVERGED = 1e-14;

/** Past this, the normal tail underflows. */
const FAR_TAIL = -37;

export function Phi(eta: number): number {
  return normalCdf(eta, 0, 1);
}

/** The inverse Mills ratio φ/Φ. A success's score is mills(η) x, and a failure's is -mills(-η) x. */
export function mills(eta: number): number {
  if (eta < FAR_TAIL) return -eta - 1 / eta;
  return Math.exp((-eta * eta) / 2) / Math.sqrt(2 * Math.PI) / Phi(eta);
}

/**
 * The maximum likelihood fit of P(success) = Φ(b·x), by Newton's method (Greene, Econometric Analysis,
 * "Binary choice"). Null if it does not converge. The caller rules out data that are separated.
 */
export function fitProbit(data: Binomial[]): Probit | null {
  let b = data[0].x.map(() => 0);
  for (let step = 0; step < MOST_STEPS; step++) {
    const { score, information } = derivatives(data, b);
    const covariance = inverse(information).to2DArray();
    const change = covariance.map((row) => dot(row, score));
    b = b.map((value, i) => value + change[i]);
    if (dot(change, score) < CONVERGED) return { coefficients: b, covariance };
  }
  return null;
}

function derivatives(data: Binomial[], b: number[]): { score: number[]; information: number[][] } {
  const score = b.map(() => 0);
  const information = b.map(() => b.map(() => 0));
  for (const { x, successes, trials } of data) {
    const eta = dot(b, x);
    const up = mills(eta);
    const down = mills(-eta);
    const failures = trials - successes;
    const slope = successes * up - failures * down;
    const curvature = successes * up * (up + eta) + failures * down * (down - eta);
    for (let i = 0; i < b.length; i++) {
      score[i] += slope * x[i];
      for (let j = 0; j < b.length; j++) information[i][j] += curvature * x[i] * x[j];
    }
  }
  return { score, information };
}
