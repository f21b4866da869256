import { inWorker } from "../../runtime/in-worker.js";
import { RepriseError, within } from "../../runtime/reprise-error.js";
import type { Store } from "../../store/db/store.js";
import type { Fitted } from "../../store/models/model-kind.js";
import { readTimedLog, SAMPLE_SIZES } from "../play-log/read-timed-log.js";
import { FORECASTS, type ForecastModel } from "./model.js";
import { TRAIN_FORECAST } from "./train.js";

export interface ForecastOptions {
  mostPlays: number;
  seed: number;
}

export const DEFAULT_FORECAST: ForecastOptions = { mostPlays: 500_000, seed: 1 };

/** Fitting holds some 250 bytes for each play. */
export const LARGEST_SAMPLE = 5_000_000;

/** Fits and scores the interest forecast, and stores it as the next version. */
export async function fitForecast(store: Store, options: ForecastOptions): Promise<Fitted<ForecastModel>> {
  within("mostPlays", options.mostPlays, SAMPLE_SIZES.least, LARGEST_SAMPLE);
  const { log, trackIds } = await store.read((reader) => readTimedLog(reader, options));
  const trained = await inWorker(TRAIN_FORECAST, log);
  if (typeof trained === "string") throw new RepriseError("NOT_ENOUGH_DATA", trained);
  const { tracks, ...model } = trained;
  const trackTerms = Object.fromEntries([...tracks].map(([track, terms]) => [trackIds[track], terms]));
  return store.write((writer) => FORECASTS.save(writer, null, { ...model, trackTerms }));
}
