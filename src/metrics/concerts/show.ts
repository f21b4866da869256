import { Track } from "../../store/catalog/track.js";
import { pairsOf, type Concert } from "../../store/concerts/concert.js";
import type { Reader } from "../../store/db/reader.js";
import { findEach } from "../catalog/find.js";

export interface SongPair {
  number: number;
  first: Track;
  second: Track;
  /** The places of the two songs in the programme. */
  places: [number, number];
}

/** A concert with its songs looked up. */
export interface Show {
  key: number;
  songs: Track[];
  pairs: SongPair[];
}

export async function showsOf(reader: Reader, concerts: readonly Concert[]): Promise<Show[]> {
  const ids = [...new Set(concerts.flatMap(({ program }) => program))];
  const tracks = new Map((await findEach(reader, Track, "id", ids)).map((track) => [track?.id, track]));
  return concerts.map((concert) => {
    const songs = concert.program.flatMap((id) => tracks.get(id) ?? []);
    const pairs = pairsOf(concert).map((places, index) => ({
      number: index + 1,
      first: songs[places[0]],
      second: songs[places[1]],
      places,
    }));
    return { key: concert.key, songs, pairs };
  });
}
