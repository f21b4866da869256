import type { Curve } from "../../metrics/exposure/curve.js";
import type { Selected } from "../selections.js";

const OF_A_POINT = ["carried", "carriedInterval", "corrected", "correctedInterval"];
const OF_A_FIT = ["shape", "shapeNote", "peak", "peakInterval"];

/** Whether a curve's selected fields can need its carried and corrected curves, which take a pass of their own. */
export function mayNeedSecondPass(curveFields: Selected[]): boolean {
  return selects(curveFields, OF_A_POINT) || selects(curveFields, OF_A_FIT);
}

/** What that pass costs for one curve: 0.7 ms for 40 exposures and 120 ms for 1,000. */
export function secondPassCost({ points, fit }: Curve, curveFields: Selected[]): number {
  const last = points.at(-1)?.exposure;
  const hasShapeToConfirm = fit && fit.countedShape !== "INCONCLUSIVE" && selects(curveFields, OF_A_FIT);
  if (last === undefined || !(hasShapeToConfirm || selects(curveFields, OF_A_POINT))) return 0;
  return 500 + 0.12 * last ** 2;
}

function selects(curveFields: Selected[], names: string[]): boolean {
  return curveFields.some(({ children }) => children.some(({ field }) => names.includes(field.name)));
}
