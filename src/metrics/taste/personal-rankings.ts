import { setImmediate as nextTurn } from "node:timers/promises";
import type { Reader } from "../../store/db/reader.js";
import { readCandidates } from "./candidates.js";
import type { Profile } from "./profiles.js";
import { ranking, type RankedTrack } from "./ranking.js";
import { scoreCandidates } from "./score-candidates.js";

/** Other requests get a turn after about this many candidates are ranked. */
const RANKS_A_TURN = 5000;

/** Each listener's own ranking of the same candidates. */
export async function personalRankings(
  reader: Reader,
  profiles: readonly Profile[],
  ids: string[],
): Promise<RankedTrack[][]> {
  const { tracks, features } = await readCandidates(reader, ids);
  const listenersATurn = Math.ceil(RANKS_A_TURN / tracks.length);
  const rankings: RankedTrack[][] = [];
  for (const { mixtures } of profiles) {
    if (rankings.push(ranking(tracks, scoreCandidates(mixtures, features))) % listenersATurn === 0)
      await nextTurn();
  }
  return rankings;
}
