import { defineTask } from "../../runtime/task.js";
import { bestMixture, type BestMixture } from "../../stats/clustering/best-mixture.js";
import { AUDIO_FEATURES } from "../../store/catalog/rows.js";

const CHOICE = { fewest: 1, most: 9, addedVariance: 0.001, seed: 1 };

/** One for each audio feature, in their order. */
export type Mixtures = BestMixture[];

export const FIT_MIXTURES = defineTask(import.meta, fitMixtures);

/** The mixtures of each listener, from their `TopTracks.features`. */
function fitMixtures(listeners: Float64Array[]): Mixtures[] {
  return listeners.map((features) => {
    const tracks = features.length / AUDIO_FEATURES.length;
    return AUDIO_FEATURES.map((_, at) =>
      bestMixture(features.subarray(at * tracks, (at + 1) * tracks), CHOICE),
    );
  });
}
