import { around, type Interval } from "../../stats/inference/interval.js";
import { pValueOfT } from "../../stats/inference/student.js";
import { dot } from "../../stats/linear/dot.js";
import { isSeparated } from "../../stats/regression/is-separated.js";
import { fitProbit, mills, Phi } from "../../stats/regression/probit.js";
import type { Clusters, Influence } from "./clusters.js";
import type { Point } from "./points.js";
import { type ShapeEvidence, slopesOf } from "./shape.js";

interface Coefficient {
  estimate: number;
  standardError: number | null;
  pValue: number | null;
}

export interface Fit {
  intercept: Coefficient;
  linear: Coefficient;
  quadratic: Coefficient;
  evidence: ShapeEvidence;
  vertex: number | null;
  /** By the delta method. */
  vertexInterval: Interval | null;
  decline: number;
  /** The fitted probability of each point. */
  fitted: number[];
}

/** A bend this slight over the whole range is rounding error, and has no vertex. */
const STRAIGHT = 1e-12;

/** The probit P = Φ(b0 + b1 x + b2 x²) with clustered errors, or the reason why there is none. */
export function fitCurve(points: Point[], clusters: Clusters): Fit | string {
  if (points.length < 3) return `A fit needs three points, and the curve has ${points.length}.`;
  // On x scaled to -1..1, the information matrix is well conditioned for any range.
  const [first, last] = [points[0].exposure, points[points.length - 1].exposure];
  const [centre, half] = [(first + last) / 2, (last - first) / 2];
  const data = points.map(({ exposure, listens, trials }) => {
    const u = (exposure - centre) / half;
    return { x: [1, u, u * u], successes: listens, trials };
  });
  const probit = isSeparated(data, 2) ? null : fitProbit(data);
  if (!probit) return whyUnbounded(points);

  const { coefficients: a, covariance } = probit;
  const etas = data.map(({ x }) => dot(a, x));
  const ratios = etas.map((eta) => [mills(eta), -mills(-eta)]);
  const scores = (term: number): Influence[] =>
    points.map(({ exposure }, i) => ({
      exposure,
      listen: ratios[i][0] * data[i].x[term],
      skip: ratios[i][1] * data[i].x[term],
    }));
  const filling = clusters.covariance([scores(0), scores(1), scores(2)]);
  /** The standard error, by the cluster sandwich, of a function of the scaled coefficients that has this gradient. */
  const errorOf = (gradient: number[]): number | null => {
    if (!filling) return null;
    const bread = covariance.map((row) => dot(row, gradient));
    const filled = filling.map((row) => dot(row, bread));
    return Math.sqrt(Math.max(0, dot(bread, filled)));
  };
  /** Each coefficient of x is a weighted sum of those of the scaled x. */
  const coefficient = (weights: number[]): Coefficient => {
    const [estimate, standardError] = [dot(weights, a), errorOf(weights)];
    const pValue = standardError ? pValueOfT(estimate / standardError, clusters.count - 1) : null;
    return { estimate, standardError, pValue };
  };

  const vertex = Math.abs(a[2]) < STRAIGHT ? null : centre - (half * a[1]) / (2 * a[2]);
  const vertexError =
    vertex === null ? null : errorOf([0, -half / (2 * a[2]), (half * a[1]) / (2 * a[2] ** 2)]);
  const fitted = etas.map(Phi);
  return {
    intercept: coefficient([1, -centre / half, (centre / half) ** 2]),
    linear: coefficient([0, 1 / half, (-2 * centre) / half ** 2]),
    quadratic: coefficient([0, 0, 1 / half ** 2]),
    evidence: { quadratic: a[2], slopes: slopesOf(points, clusters, vertex) },
    vertex,
    vertexInterval: vertex === null || vertexError === null ? null : around(vertex, clusters.t * vertexError),
    decline: Math.max(...fitted) - fitted[fitted.length - 1],
    fitted,
  };
}

function whyUnbounded(points: Point[]): string {
  if (points.every(({ listens, trials }) => listens === trials)) {
    return "Every play is a listen, so there is no curve to fit. Last.fm and ListenBrainz never record a skip.";
  }
  if (points.every(({ listens }) => listens === 0))
    return "Every play is a skip, so there is no curve to fit.";
  return "A parabola splits the listens from the skips exactly, so the likelihood has no finite maximum.";
}
