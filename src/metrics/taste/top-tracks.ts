import type { Histories } from "../../engine/layout/histories.js";
import { histories } from "../../engine/projections.js";
import { readEach } from "../../engine/read-each.js";
import { inTurns } from "../../runtime/in-turns.js";
import { AUDIO_FEATURES } from "../../store/catalog/rows.js";
import type { Reader } from "../../store/db/reader.js";

export const MOST_TOP_TRACKS = 150;
export const FEWEST_TOP_TRACKS = 20;

export interface TopTracks {
  /** Most listened to first. */
  keys: number[];
  listens: number[];
  /** How many are of each genre. */
  genres: Map<string, number>;
  /** All tracks' values of the first audio feature, then of the second, and so on. */
  features: Float64Array;
}

interface Described {
  key: number;
  genre: string | null;
  features: Buffer;
}

/** By user key, for those with enough of them: the most listened-to tracks that have audio features. */
export async function topTracks(reader: Reader, users: number[]): Promise<Map<number, TopTracks>> {
  const heard = new Map<number, { keys: number[]; listens: number[] }>();
  const anyHeard = new Set<number>();
  await inTurns(await readEach(reader, histories("all"), users), ([user, own]) => {
    const tracks = listenedTracks(own);
    if (tracks.keys.length < FEWEST_TOP_TRACKS) return;
    heard.set(user, tracks);
    for (const key of tracks.keys) anyHeard.add(key);
  });

  const described = await describe(reader, [...anyHeard]);
  const places = new Map(described.map(({ key }, place) => [key, place]));
  const tops = new Map<number, TopTracks>();
  for (const [user, { keys, listens }] of heard) {
    // One number sorts by most listens, then by lowest id.
    const order: number[] = [];
    keys.forEach((key, index) => {
      const place = places.get(key);
      if (place !== undefined) order.push(place - listens[index] * described.length);
    });
    if (order.length >= FEWEST_TOP_TRACKS)
      tops.set(user, unpack(Float64Array.from(order).sort().subarray(0, MOST_TOP_TRACKS), described));
  }
  return tops;
}

function listenedTracks(history: Histories): { keys: number[]; listens: number[] } {
  const [keys, listens]: number[][] = [[], []];
  while (history.next()) {
    if (history.listens === 0) continue;
    keys.push(history.track);
    listens.push(history.listens);
  }
  return { keys, listens };
}

/** Those that have every audio feature, by id. */
async function describe(reader: Reader, keys: number[]): Promise<Described[]> {
  if (keys.length === 0) return [];
  return reader.rows<Described>(
    `select key, genre, ${AUDIO_FEATURES.map((feature) => `float8send(${feature})`).join(" || ")} as features
     from tracks where key = any($1) and (${AUDIO_FEATURES.join(", ")}) is not null order by id`,
    [keys],
  );
}

function unpack(order: Float64Array, described: Described[]): TopTracks {
  const features = new Float64Array(AUDIO_FEATURES.length * order.length);
  const top: TopTracks = { keys: [], listens: [], genres: new Map(), features };
  order.forEach((code, index) => {
    const listens = -Math.floor(code / described.length);
    const track = described[code + listens * described.length];
    top.keys.push(track.key);
    top.listens.push(listens);
    if (track.genre !== null) top.genres.set(track.genre, (top.genres.get(track.genre) ?? 0) + 1);
    for (let feature = 0; feature < AUDIO_FEATURES.length; feature++)
      features[feature * order.length + index] = track.features.readDoubleBE(8 * feature);
  });
  return top;
}
