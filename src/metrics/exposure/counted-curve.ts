import { Clusters, type Clustering } from "./clusters.js";
import { fitCurve, type Fit } from "./fit.js";
import { curvePoints, type Point } from "./points.js";
import type { Sample } from "./sample.js";

/** The study's curve: the points of the histories with enough plays, and their fit. */
export interface CountedCurve {
  users: number;
  histories: number;
  clusteredBy: Clustering;
  points: Point[];
  fit: Fit | null;
  noFitReason: string | null;
  /** Whether it stops before its plays do. */
  cutShort: boolean;
}

/** The curve stops after exposure `last`. */
export function countedCurve(sample: Sample, last = sample.longest): CountedCurve {
  const clusters = new Clusters(sample);
  const points = curvePoints(sample, clusters).filter(({ exposure }) => exposure <= last);
  const result = fitCurve(points, clusters);
  const fit = typeof result === "string" ? null : result;
  fit?.fitted.forEach((probability, index) => (points[index].fitted = probability));
  return {
    users: sample.users,
    histories: sample.histories,
    clusteredBy: clusters.by,
    points,
    fit,
    noFitReason: typeof result === "string" ? result : null,
    cutShort: last < sample.longest,
  };
}
