import { defineTask } from "../../runtime/task.js";
import { bestMixture, type BestMixture } from "../../stats/clustering/best-mixture.js";
import { mixtureDensity } from "../../stats/clustering/gaussian-mixture.js";
import { meanRanks } from "../../stats/inference/mean-ranks.js";
import { AUDIO_FEATURES } from "../../store/catalog/rows.js";

/** How many components are tried, and how each mixture is fitted. */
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

/** Added to each component's variance, so that a narrow one also matches the candidates that are merely near it. */
const MATCH_VARIANCE = 0.05 ** 2;

/** For each of N candidates, N + 1 less the mean of its ranks on the audio features. */
export function scoreCandidates(mixtures: Mixtures, features: number[][]): Float64Array {
  const n = features[0].length;
  const scores = new Float64Array(n).fill(n + 1);
  const matches = new Float64Array(n);
  mixtures.forEach(({ components }, feature) => {
    for (let i = 0; i < n; i++) matches[i] = mixtureDensity(components, features[feature][i], MATCH_VARIANCE);
    const ranks = meanRanks(matches);
    for (let i = 0; i < n; i++) scores[i] -= ranks[i] / mixtures.length;
  });
  return scores;
}

export const RANK_FOR_EACH = defineTask(import.meta, rankForEach);

/** Each listener's rank of each candidate, listener after listener. Ranks are whole or half, so 32 bits are exact. */
function rankForEach({ listeners, features }: { listeners: Mixtures[]; features: number[][] }): Float32Array {
  const n = features[0].length;
  const ranks = new Float32Array(listeners.length * n);
  listeners.forEach((mixtures, index) =>
    ranks.set(meanRanks(scoreCandidates(mixtures, features)), index * n),
  );
  return ranks;
}
