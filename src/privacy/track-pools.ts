import { tracksBy } from "../metrics/catalog/partitions.js";
import type { Grouping } from "../metrics/exposure/grouping.js";
import type { Range } from "../metrics/exposure/range.js";
import { groupBy } from "../runtime/collections/group-by.js";
import { KeySet } from "../runtime/collections/key-set.js";
import type { Maybe, TrackFilter } from "../store/catalog/filters.js";
import type { Reader } from "../store/db/reader.js";
import { FEWEST_USERS, isTooFew } from "./rule.js";
import { readCounted, readPlayers } from "./track-crowds.js";

/** How closely a question singles tracks out. Each level lies within the one before. */
export const DETAIL = { NONE: 0, GENRE: 1, ARTIST: 2, ALBUM: 3, TRACK: 4 } as const;

export function detailOf(filter: Maybe<TrackFilter>, by?: Maybe<Grouping>): number {
  const { genres, artists, albums, ...others } = filter ?? {};
  const groupings: Partial<Record<string, number>> = DETAIL;
  return Math.max(
    groupings[by?.field ?? "NONE"] ?? DETAIL.NONE,
    genres ? DETAIL.GENRE : DETAIL.NONE,
    artists ? DETAIL.ARTIST : DETAIL.NONE,
    albums ? DETAIL.ALBUM : DETAIL.NONE,
    Object.values(others).some(Boolean) ? DETAIL.TRACK : DETAIL.NONE,
  );
}

/** The tracks that a public key may select in this detail, for a question over this range. */
export async function tracksShowing(reader: Reader, range: Range, detail: number): Promise<KeySet> {
  const key = `track pools ${JSON.stringify(range)}`;
  const load = (): Promise<Uint8Array> => poolTracks(reader, range);
  const { version } = await reader.state();
  const details = await reader.memory.remember(key, version, load, ({ length }) => length);
  const tracks: number[] = [];
  details.forEach((own, track) => own >= detail && tracks.push(track));
  return new KeySet(tracks);
}

/**
 * The detail in which each track may be selected, by key. A track with enough users stands alone. Rarer ones count
 * only together: as the rest of their album if that has enough users, else of their artist, else of their genre.
 */
async function poolTracks(reader: Reader, range: Range): Promise<Uint8Array> {
  const [players, counted] = [await readPlayers(reader), await readCounted(reader, range)];
  const fields = [
    await tracksBy(reader, "genre"),
    await tracksBy(reader, "artist"),
    await tracksBy(reader, "album"),
  ];
  const isEnough = (pool: number[]): boolean =>
    players.sizeOfAll(pool) >= FEWEST_USERS && !isTooFew(counted.sizeOfAll(pool));

  const details = new Uint8Array(players.things);
  const shown: number[][] = [];
  let rest = [...details.keys()].filter((track) => players.size(track) > 0);
  for (let detail: number = DETAIL.TRACK; detail > DETAIL.NONE; detail--) {
    const shared = fields.slice(0, detail);
    const pools =
      detail === DETAIL.TRACK
        ? rest.map((track) => [track])
        : [...groupBy(rest, (track) => shared.map((field) => field.groupOf(track)).join()).values()];
    for (const pool of pools.filter(isEnough)) {
      shown.push(pool);
      for (const track of pool) details[track] = detail;
    }
    rest = rest.filter((track) => details[track] === DETAIL.NONE);
  }

  // Subtracting every shown pool from the whole would reveal the rest, so a rest that is too small is hidden
  // together with one pool. The last pool to form is the coarsest, and so the smallest loss.
  if (rest.length > 0 && !isEnough(rest)) {
    const needsCounted = counted.sizeOfAll(rest) > 0;
    const cover = shown.findLast((pool) => !needsCounted || counted.sizeOfAll(pool) > 0);
    for (const track of cover ?? []) details[track] = DETAIL.NONE;
  }
  return details;
}
