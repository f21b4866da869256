import { meanRanks } from "../../stats/inference/mean-ranks.js";
import type { Track } from "../../store/catalog/track.js";

export interface RankedTrack {
  track: Track;
  rank: number;
  score: number;
}

/** Best first. Equal scores share a rank; they are listed by `tieBreak`, highest first, and then as given. */
export function ranking(tracks: Track[], scores: Float64Array, tieBreak = scores): RankedTrack[] {
  const ranks = meanRanks(scores);
  return [...tracks.keys()]
    .sort((a, b) => scores[b] - scores[a] || tieBreak[b] - tieBreak[a])
    .map((index) => ({ track: tracks[index], rank: ranks[index], score: scores[index] }));
}
