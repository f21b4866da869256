import { ModelKind } from "../../store/models/model-kind.js";
import { FORECAST_NAMING } from "./feature-names.js";
import type { Holdout } from "./holdout.js";
import type { Norms } from "./norms.js";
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

export const FORECASTS = new ModelKind<ForecastModel>("forecast", FORECAST_NAMING);
