import { type FeatureNaming, type Named, placed, positionsOf } from "../../store/models/model-features.js";
import type { ForecastModel } from "./model.js";
import { COLUMN, COLUMNS, KNOTS } from "./predictors.js";

/** The names of each term's columns, in order. A feature whose meaning changes needs a new name. */
const TERMS: Record<keyof typeof COLUMN, string[]> = {
  intercept: ["intercept"],
  distance: ["distance", "distance squared"],
  repeats: ["repeats", "repeats squared", "log repeats"],
  readiness: ["readiness"],
  recent: ["recent"],
  lasting: ["lasting"],
  gaps: gapNames(KNOTS.map((knot) => Math.round(3600 * Math.exp(knot)))),
};

const FEATURES = (Object.keys(COLUMN) as (keyof typeof COLUMN)[])
  .sort((a, b) => COLUMN[a] - COLUMN[b])
  .flatMap((term) => TERMS[term]);

/** The columns of a model that has no names. This list never changes. */
const UNNAMED = [
  ...["intercept", "distance", "distance squared", "repeats", "repeats squared", "log repeats"],
  ...["readiness", "recent", "lasting"],
  ...gapNames([
    10, 60, 300, 3600, 28_800, 57_600, 86_400, 129_600, 259_200, 1_209_600, 7_776_000, 63_072_000,
  ]),
];

function gapNames(seconds: number[]): string[] {
  return ["skip", "listen"].flatMap((last) => seconds.map((gap) => `${gap} s after a ${last}`));
}

export function forecastFeaturesOf({ features }: Named<object>): string[] {
  return features ?? UNNAMED;
}

function name(model: ForecastModel): Named<ForecastModel> {
  return { ...model, features: FEATURES };
}

/** A feature that the model was fitted without gets a coefficient of 0. */
function align(stored: Named<ForecastModel>): ForecastModel {
  const positions = positionsOf(forecastFeaturesOf(stored), FEATURES);
  return name({ ...stored, coefficients: placed(stored.coefficients, positions, COLUMNS) });
}

export const FORECAST_NAMING: FeatureNaming<ForecastModel> = { name, align };
