import type { DropoutCurves } from "./dropout-curves.js";
import type { CurveOutline } from "./full-sample.js";
import { shapeOf, shapeOfLine, type Shape, type ShapeEvidence, type Slope } from "./shape.js";

export interface ShapeVerdict {
  shape: Shape;
  /** Why the shape is not that of the counted plays alone. Null if it is. */
  note: string | null;
}

/** Gives the carried and corrected curves of the curve's histories, counted as the outline says. */
type ReadCurves = (outline: CurveOutline) => Promise<DropoutCurves>;

const MOVEMENTS: Record<Exclude<Shape, "INCONCLUSIVE">, string> = {
  INVERTED_U: "a rise and then a fall",
  U_SHAPED: "a fall and then a rise",
  RISING: "a rise",
  FALLING: "a fall",
};

/** Each of the three curves is fooled by some way of dropping a track, so a slope counts only if all have it. */
export async function verdictOf(
  evidence: ShapeEvidence,
  outline: CurveOutline,
  read: ReadCurves,
): Promise<ShapeVerdict> {
  const counted = shapeOf(evidence);
  if (counted === "INCONCLUSIVE") return { shape: counted, note: null };
  const [overall, before, after] = evidence.slopes;
  const doubtsOf = (slope: Slope): Promise<string[]> => curvesWithout(slope, outline, read);
  const turns = counted === "INVERTED_U" || counted === "U_SHAPED";
  const doubts = new Set((await Promise.all((turns ? [before, after] : [overall]).map(doubtsOf))).flat());
  if (doubts.size === 0) return { shape: counted, note: null };

  // A turn that is not confirmed can still leave a rise or a fall over the whole range.
  const overallStands = turns && overall.direction !== 0 && (await doubtsOf(overall)).length === 0;
  return {
    shape: overallStands ? shapeOfLine(overall) : "INCONCLUSIVE",
    note:
      `The counted histories alone show ${MOVEMENTS[counted]}, which is not confirmed by ${[...doubts].join(" or ")}. ` +
      "It may come from who drops a track and when, or the plays may be too few to tell.",
  };
}

/** The names of the curves that lack a slope which is significant in the counted plays. */
async function curvesWithout(
  { points, direction }: Slope,
  outline: CurveOutline,
  read: ReadCurves,
): Promise<string[]> {
  // Where counted histories end during a rise, the fans who stay lift all three curves. Only the same histories
  // throughout can show that interest grew.
  const last = points[points.length - 1].exposure;
  const thinsOut = direction > 0 && outline.minExposures < last;
  const [curves, lasting] = await Promise.all([
    read(outline),
    thinsOut ? read({ ...outline, minExposures: last, last }) : null,
  ]);
  const names: string[] = [];
  if (curves.direction("carried", points) !== direction) names.push("the carried curve");
  if (curves.direction("corrected", points) !== direction) names.push("the corrected curve");
  if (lasting && lasting.direction("corrected", points) !== direction)
    names.push("the histories that last through the rise");
  return names;
}
