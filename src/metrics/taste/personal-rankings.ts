import { mapInTurns } from "../../runtime/in-turns.js";
import type { Reader } from "../../store/db/reader.js";
import { readCandidates } from "./candidates.js";
import { scoreCandidates } from "./mixtures.js";
import type { Profile } from "./profiles.js";
import { ranking, type RankedTrack } from "./ranking.js";

/** Each listener's own ranking of the same candidates. */
export async function personalRankings(
  reader: Reader,
  profiles: readonly Profile[],
  ids: string[],
): Promise<RankedTrack[][]> {
  const { tracks, features } = await readCandidates(reader, ids);
  return mapInTurns(profiles, ({ mixtures }) => ranking(tracks, scoreCandidates(mixtures, features)));
}
