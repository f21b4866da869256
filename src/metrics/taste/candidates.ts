import { quote, RepriseError, within } from "../../runtime/reprise-error.js";
import { AUDIO_FEATURES } from "../../store/catalog/rows.js";
import { Track } from "../../store/catalog/track.js";
import type { Reader } from "../../store/db/reader.js";
import { compareText } from "../catalog/compare-text.js";
import { findEach } from "../catalog/find.js";

export const MOST_CANDIDATES = 2000;
const MOST_NAMED = 10;

export interface Candidates {
  /** In order of id. */
  tracks: Track[];
  /** For each audio feature, each track's value. */
  features: number[][];
}

/** The tracks to rank, each once. `argument` is what errors call the list. */
export async function readCandidates(
  reader: Reader,
  given: string[],
  argument = "candidates",
): Promise<Candidates> {
  within(`The length of ${argument}`, given.length, 1, MOST_CANDIDATES);
  const ids = [...new Set(given)].sort(compareText);
  const found = await findEach(reader, Track, "id", ids);
  const unknown = ids.filter((_, index) => !found[index]);
  if (unknown.length > 0) refuse(`${argument} names tracks that the store lacks`, unknown.map(quote));

  const tracks = found.filter((track) => track !== null);
  const incomplete = tracks.flatMap((track) => {
    const missing = AUDIO_FEATURES.filter((feature) => track[feature] === null);
    return missing.length === 0 ? [] : `${quote(track.id)} (no ${missing.join(", ")})`;
  });
  if (incomplete.length > 0) refuse(`${argument} names tracks that lack audio features`, incomplete);
  return {
    tracks,
    features: AUDIO_FEATURES.map((feature) => tracks.flatMap((track) => track[feature] ?? [])),
  };
}

function refuse(problem: string, tracks: string[]): never {
  const more = tracks.length > MOST_NAMED ? ` and ${tracks.length - MOST_NAMED} more` : "";
  const named = tracks.slice(0, MOST_NAMED).join(", ");
  throw new RepriseError("BAD_USER_INPUT", `${problem}: ${named}${more}. Import them, or leave them out.`);
}
