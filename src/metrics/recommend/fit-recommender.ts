import { inWorker } from "../../runtime/in-worker.js";
import { RepriseError } from "../../runtime/reprise-error.js";
import type { Store } from "../../store/db/store.js";
import type { Fitted } from "../../store/models/model-kind.js";
import { listPlayers, readPlayLog, readTrackOrder } from "../play-log/read-play-log.js";
import { alternate } from "./alternate.js";
import { packVectors, RECOMMENDERS, type Recommender } from "./model.js";
import { checkSettings, DEFAULT_ALS, type AlsSettings } from "./settings.js";
import { TRAINING_SET } from "./training-set.js";
import type { Weighting } from "./weighting.js";

export interface RecommenderOptions extends AlsSettings {
  weighting: Weighting;
}

export const DEFAULT_RECOMMENDER: RecommenderOptions = { ...DEFAULT_ALS, weighting: "LOG_POSTERIOR" };

/** Fits on the whole log, and stores the next version. */
export async function fitRecommender(
  store: Store,
  options: RecommenderOptions,
  onProgress?: (done: number, total: number) => void,
): Promise<Fitted<Recommender>> {
  checkSettings(options);
  const { log, order } = await store.read(async (reader) => {
    const order = await readTrackOrder(reader);
    return { log: await readPlayLog(reader, await listPlayers(reader), order), order };
  });
  const set = await inWorker(TRAINING_SET, { log, weighting: options.weighting });
  if (set.users < 2) {
    throw new RepriseError(
      "NOT_ENOUGH_DATA",
      `A recommender learns from other listeners, so it needs 2 users with a listen; the log has ${set.users}.`,
    );
  }
  let sweeps = 0;
  const { tracks, losses } = await alternate(set, options, () => onProgress?.(++sweeps, options.sweeps));
  const model: Recommender = {
    ...options,
    alpha: tracks.alpha,
    users: set.users,
    tracks: set.tracks.length,
    histories: set.byUser.values.length,
    losses,
    scale: set.scale,
    trackIds: set.tracks.map((track) => order.ids[track]),
    listeners: set.listeners,
    packedVectors: packVectors(tracks.vectors),
    gram: [...tracks.gram],
  };
  return store.write((writer) => RECOMMENDERS.save(writer, null, model));
}
