import type { Track } from "../../store/catalog/track.js";
import { ranking, type RankedTrack } from "../taste/ranking.js";
import type { Listener } from "./audience.js";

export type GroupStrategy = "AVERAGE" | "LEAST_MISERY";

/** Scores each of N candidates as N + 1 less the mean, or the worst, of the listeners' ranks. */
export function groupRanking(listeners: Listener[], tracks: Track[], strategy: GroupStrategy): RankedTrack[] {
  const n = tracks.length;
  const [sums, worst] = [new Float64Array(n), new Float64Array(n)];
  for (const { ranks } of listeners) {
    for (let i = 0; i < n; i++) {
      sums[i] += ranks[i];
      if (ranks[i] > worst[i]) worst[i] = ranks[i];
    }
  }
  const average = sums.map((sum) => n + 1 - sum / listeners.length);
  // In a large audience most songs are someone's last, and the average tells those apart.
  return ranking(tracks, strategy === "AVERAGE" ? average : worst.map((rank) => n + 1 - rank), average);
}
