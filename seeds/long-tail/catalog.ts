import type { Random } from "../../src/runtime/random.js";
import type { TrackRow } from "../../src/store/catalog/rows.js";
import { inventedName } from "../names.js";

const TRACKS_AN_ARTIST = 10;
const GENRES = "pop rock hip-hop electronic folk jazz classical metal soul country latin reggae".split(" ");

/** The ranks over which popularity is nearly level, so that no one hit takes a tenth of all plays. */
const HITS = 20;
/** A prime. Stepping by it scatters the hits over the catalog, so that an id says nothing of popularity. */
const STRIDE = 104_729;

export function longTailTracks(count: number): TrackRow[] {
  return Array.from({ length: count }, (_, index) => {
    const artist = Math.floor(index / TRACKS_AN_ARTIST);
    return {
      id: `t${String(index).padStart(6, "0")}`,
      title: inventedName(index),
      artist: `${inventedName(artist)} ${artist}`,
      genre: GENRES[artist % GENRES.length],
    };
  });
}

/** A track's id, by the law of Zipf and Mandelbrot: the chance of a rank goes as 1 / (rank + `HITS`). */
export function drawTrack(random: Random, tracks: TrackRow[]): string {
  const rank = Math.floor(HITS * ((1 + tracks.length / HITS) ** random.uniform() - 1));
  return tracks[(rank * STRIDE) % tracks.length].id;
}
