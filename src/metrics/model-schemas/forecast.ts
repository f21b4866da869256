import { z } from "zod";
import { alignForecastFeatures, forecastFeaturesOf, type ForecastModel } from "../forecast/model.js";
import { NO_TRACK_TERMS } from "../forecast/terms.js";
import {
  featureNames,
  hasKnownFeatures,
  coefficient,
  name,
  positiveCount,
  real,
  share,
  size,
  time,
} from "./values.js";

export const FORECAST_MODEL: z.ZodType<ForecastModel> = z
  .object({
    listenRate: z.number().gt(0).lt(1),
    horizon: z.int().min(2).max(200),
    users: positiveCount,
    plays: positiveCount,
    features: featureNames,
    coefficients: z.array(coefficient),
    trackTerms: z.record(name, z.array(coefficient).length(NO_TRACK_TERMS.length)),
    holdout: z.object({
      from: time,
      plays: positiveCount,
      users: positiveCount,
      logLoss: size,
      baselines: z.object({ overallRate: size, exposureCurve: size, historyRate: size }),
      improvement: real,
      calibration: z.array(
        z.object({ predicted: share, observed: share, plays: positiveCount, users: positiveCount }),
      ),
    }),
  })
  .superRefine(hasKnownFeatures(alignForecastFeatures))
  .refine(
    (model) => model.coefficients.length === forecastFeaturesOf(model).length,
    "expected as many coefficients as features",
  );
