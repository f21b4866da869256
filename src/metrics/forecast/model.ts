import { type Named, placed, positionsOf } from "../../store/models/model-features.js";
import { ModelKind } from "../../store/models/model-kind.js";
import type { Holdout } from "./holdout.js";
import { type Norms, COLUMN, COLUMNS, KNOTS } from "./predictors.js";
import type { TrackTerms } from "./terms.js";

export interface ForecastModel extends Norms {
  /** The users, and their repeat plays, that it was fitted on. */
  users: number;
  plays: number;
  coefficients: number[];
  /** By track id. */
  trackTerms: Record<string, TrackTerms>;
  /** `from` is in ISO 8601. */
  holdout: Holdout & { from: string };
}

/** The names under which each term's columns are stored, in order. A feature whose meaning changes needs a new name. */
const TERMS: Record<keyof typeof COLUMN, string[]> = {
  intercept: ["intercept"],
  distance: ["distance", "distance squared"],
  repeats: ["repeats", "repeats squared", "log repeats"],
  receptiveness: ["readiness"],
  recent: ["recent"],
  lasting: ["lasting"],
  gaps: gapNames(KNOTS.map((knot) => Math.round(3600 * Math.exp(knot)))),
};

const FEATURES = (Object.keys(COLUMN) as (keyof typeof COLUMN)[])
  .sort((a, b) => COLUMN[a] - COLUMN[b])
  .flatMap((term) => TERMS[term]);

/** The columns of a model that was stored without names. This list never changes. */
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

/** A feature that the model was fitted without gets a coefficient of 0. */
export function alignForecastFeatures(stored: Named<ForecastModel>): Named<ForecastModel> {
  const positions = positionsOf(forecastFeaturesOf(stored), FEATURES);
  return { ...stored, features: FEATURES, coefficients: placed(stored.coefficients, positions, COLUMNS) };
}

export const FORECASTS = new ModelKind<ForecastModel>("forecast", {
  name: (model) => ({ ...model, features: FEATURES }),
  align: alignForecastFeatures,
});
