import { findKeys } from "../../store/catalog/keys.js";
import type { Track } from "../../store/catalog/track.js";
import { CHOICES, type Choice } from "../../store/concerts/answers.js";
import { readVisitors } from "../../store/concerts/visitors.js";
import type { Reader } from "../../store/db/reader.js";
import type { SongPair, Show } from "./show.js";

export interface VisitorView {
  group: string | null;
  songs: {
    track: Track;
    predictedRank: number | null;
    liking: number | null;
    personalization: number | null;
  }[];
  pairs: { pair: SongPair; predicted: "FIRST" | "SECOND" | null; choice: Choice | null }[];
}

/** What an app shows one visitor: their predictions and their answers. Null for someone who is no visitor. */
export async function visitorView(reader: Reader, show: Show, userId: string): Promise<VisitorView | null> {
  const visitor = (await readVisitors(reader, show.key, await findKeys(reader, "users", [userId]))).at(0);
  if (!visitor) return null;
  const { group, ranks, liking, personalization, choices } = visitor;
  return {
    group,
    songs: show.songs.map((track, place) => ({
      track,
      predictedRank: ranks?.[place] ?? null,
      liking: liking[place] || null,
      personalization: personalization[place] || null,
    })),
    pairs: show.pairs.map((pair, place) => ({
      pair,
      predicted: ranks && preferred(ranks, pair),
      choice: choices[place] ? CHOICES[choices[place] - 1] : null,
    })),
  };
}

function preferred(ranks: number[], { places: [a, b] }: SongPair): "FIRST" | "SECOND" | null {
  if (ranks[a] === ranks[b]) return null;
  return ranks[a] < ranks[b] ? "FIRST" : "SECOND";
}
