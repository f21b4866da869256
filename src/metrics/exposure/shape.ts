import type { Three } from "./clusters.js";
import type { Slope } from "./slopes.js";

export type Shape = "INVERTED_U" | "U_SHAPED" | "RISING" | "FALLING" | "INCONCLUSIVE";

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
