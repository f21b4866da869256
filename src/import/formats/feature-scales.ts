import { InvalidField } from "../../runtime/validation.js";
import { AUDIO_FEATURES, type AudioFeature } from "../../store/catalog/rows.js";
import type { Row } from "../row.js";

function readable(row: Row, feature: AudioFeature): number[] {
  try {
    const value = row.number(feature);
    return value !== null && value > 0 ? [value] : [];
  } catch (error) {
    // The row is reported when its turn comes.
    if (error instanceof InvalidField) return [];
    throw error;
  }
}

const mostExceed = (values: number[], bound: number): boolean =>
  values.filter((value) => value > bound).length > values.length / 2;

/**
 * Whether each feature runs to 1, 100 or 1000. Most values decide, so that one stray 6.4 is an invalid row
 * and does not shrink the rest. The features are judged together, since one of them may be low throughout,
 * except that a column of fractions runs to 1 whatever the others do.
 */
export function featureScales(sample: Row[]): number[] {
  const columns = AUDIO_FEATURES.map((feature) => sample.flatMap((row) => readable(row, feature)));
  const isFractions = (values: number[]): boolean =>
    !mostExceed(values, 1) && !values.every(Number.isInteger);
  const scaled = columns.filter((values) => !isFractions(values));
  const scale = scaled.some((values) => mostExceed(values, 100))
    ? 1000
    : scaled.some((values) => mostExceed(values, 1))
      ? 100
      : 1;
  return columns.map((values) => (isFractions(values) ? 1 : scale));
}
