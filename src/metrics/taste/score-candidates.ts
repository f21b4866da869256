import { defineTask } from "../../runtime/task.js";
import { mixtureDensity } from "../../stats/clustering/gaussian-mixture.js";
import { meanRanks } from "../../stats/inference/mean-ranks.js";
import type { Mixtures } from "./fit-mixtures.js";

/** A candidate matches the values near its own too, so that a narrow component does not decide alone. */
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

/** Each listener's rank of each candidate, listener after listener. Ranks are halves, which 32 bits hold exactly. */
function rankForEach({ listeners, features }: { listeners: Mixtures[]; features: number[][] }): Float32Array {
  const n = features[0].length;
  const ranks = new Float32Array(listeners.length * n);
  listeners.forEach((mixtures, index) =>
    ranks.set(meanRanks(scoreCandidates(mixtures, features)), index * n),
  );
  return ranks;
}
