import type { Three, Clusters, Influence } from "./clusters.js";
import type { Point } from "./points.js";

export type Shape = "INVERTED_U" | "U_SHAPED" | "RISING" | "FALLING" | "INCONCLUSIVE";

export interface Slope {
  /** The points that it is taken over. */
  points: Point[];
  /** 1 for a rise and -1 for a fall that is significant at 5%; else 0. */
  direction: number;
}

/** What the counted plays say of a curve's shape. */
export interface ShapeEvidence {
  /** The fit's term in x². */
  quadratic: number;
  /** Over all points, up to the vertex and from it. */
  slopes: Three<Slope>;
}

/**
 * The shape of the counted plays. A parabola alone calls a curve that is flat and then falls an inverted U, so the
 * plays on both sides of its vertex must agree with it (Simonsohn's two lines, 2018).
 */
export function shapeOf({ quadratic, slopes: [overall, before, after] }: ShapeEvidence): Shape {
  if (quadratic < 0 && before.direction > 0 && after.direction < 0) return "INVERTED_U";
  if (quadratic > 0 && before.direction < 0 && after.direction > 0) return "U_SHAPED";
  return shapeOfLine(overall);
}

export function shapeOfLine({ direction }: Slope): Shape {
  return direction > 0 ? "RISING" : direction < 0 ? "FALLING" : "INCONCLUSIVE";
}

/**
 * The counted plays' slopes over all points, up to the vertex and from it. The last two have no points unless the
 * vertex, rounded, is strictly between the first point and the last.
 */
export function slopesOf(points: Point[], clusters: Clusters, vertex: number | null): Three<Slope> {
  const split = Math.round(vertex ?? NaN);
  const inside = split > points[0].exposure && split < points[points.length - 1].exposure;
  const stretches = [
    points,
    points.filter(({ exposure }) => inside && exposure <= split),
    points.filter(({ exposure }) => inside && exposure >= split),
  ];
  const lines = stretches.map(lineThrough);
  const covariance = clusters.covariance([lines[0].influences, lines[1].influences, lines[2].influences]);
  const slopeAt = (i: number): Slope => {
    const { slope } = lines[i];
    const significant = covariance !== null && Math.abs(slope) > clusters.t * Math.sqrt(covariance[i][i]);
    return { points: stretches[i], direction: significant ? Math.sign(slope) : 0 };
  };
  return [slopeAt(0), slopeAt(1), slopeAt(2)];
}

/** The least-squares slope of listened on exposure, and what each play adds to its error. NaN without points. */
function lineThrough(points: Point[]): { slope: number; influences: Influence[] } {
  const sum = (term: (point: Point) => number): number =>
    points.reduce((total, point) => total + term(point), 0);
  const n = sum(({ trials }) => trials);
  const sumX = sum(({ exposure, trials }) => exposure * trials);
  const sumY = sum(({ listens }) => listens);
  const spread = sum(({ exposure, trials }) => trials * (exposure - sumX / n) ** 2);
  // From whole numbers, so that a level line has a slope of exactly 0.
  const slope = (n * sum(({ exposure, listens }) => exposure * listens) - sumX * sumY) / (n * spread);
  const influences = points.map(({ exposure }) => {
    const x = exposure - sumX / n;
    const fitted = sumY / n + slope * x;
    return { exposure, listen: (x * (1 - fitted)) / spread, skip: (-x * fitted) / spread };
  });
  return { slope, influences };
}
