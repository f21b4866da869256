import { counted, percent, whole } from "../../text/numbers.js";
import type { Curve } from "./curve.js";

/** Describes only the shape that the API has tested. A single history allows no test, so its plays are just counted. */
export function describeCurve({ points, fit, histories }: Curve): string {
  const [first, last] = [points[0], points[points.length - 1]];
  if (histories === 1) {
    const listens = points.filter(({ listens }) => listens > 0).length;
    return `Of plays ${first.exposure} to ${last.exposure}, ${counted(listens, "was a listen", "were listens")} and ${counted(points.length - listens, "a skip", "skips")}.`;
  }
  const ends = `from ${percent(first.fitted)} at play ${first.exposure} to ${percent(last.fitted)} at play ${last.exposure}`;
  switch (fit?.shape) {
    case "INVERTED_U": {
      const top = Math.max(...points.map(({ fitted }) => fitted ?? 0));
      return `Interest peaks around play ${whole(fit.peak)}, when ${percent(top)} of plays are listens, and falls to ${percent(last.fitted)} by play ${last.exposure}.`;
    }
    case "FALLING":
      return `Interest wears off: the fitted chance of a listen falls ${ends}.`;
    case "RISING":
      return `Interest grows: the fitted chance of a listen rises ${ends}.`;
    case "U_SHAPED":
      return `Interest dips and then returns: the fitted chance of a listen goes ${ends}.`;
    default:
      if (fit?.shapeNote)
        return `People dropping tracks may explain what looks like a change in interest up to play ${last.exposure}.`;
      return `These plays show no clear rise or fall in interest up to play ${last.exposure}.`;
  }
}
