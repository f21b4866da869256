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

/** Each user's most listened-to tracks that have audio features. Users with too few are left out. */
export async function topTracks(reader: Reader, users: number[]): Promise<Map<number, TopTracks>> {
  const heard = new Map<number, { key: number; listens: number }[]>();
  const anyHeard = new Set<number>();
  await inTurns(await readEach(reader, histories("all"), users), ([user, history]) => {
    const own: { key: number; listens: number }[] = [];
    while (history.next())
      if (history.listens > 0) own.push({ key: history.track, listens: history.listens });
    if (own.length < FEWEST_TOP_TRACKS) return;
    heard.set(user, own);
    for (const { key } of own) anyHeard.add(key);
  });

  const described = await describe(reader, [...anyHeard]);
  const places = new Map(described.map(({ key }, place) => [key, place]));
  const tops = new Map<number, TopTracks>();
  await inTurns(heard, ([user, own]) => {
    const top = own
      .map(({ key, listens }) => ({ place: places.get(key) ?? -1, listens }))
      .filter(({ place }) => place >= 0)
      .sort((a, b) => b.listens - a.listens || a.place - b.place)
      .slice(0, MOST_TOP_TRACKS);
    if (top.length >= FEWEST_TOP_TRACKS) tops.set(user, inColumns(top, described));
  });
  return tops;
}

/** Those of the tracks that have every audio feature, in order of id. */
async function describe(reader: Reader, keys: number[]): Promise<Described[]> {
  if (keys.length === 0) return [];
  return reader.rows<Described>(
    `select key, genre, ${AUDIO_FEATURES.map((feature) => `float8send(${feature})`).join(" || ")} as features
     from tracks where key = any($1) and (${AUDIO_FEATURES.join(", ")}) is not null order by id`,
    [keys],
  );
}

function inColumns(order: { place: number; listens: number }[], described: Described[]): TopTracks {
  const features = new Float64Array(AUDIO_FEATURES.length * order.length);
  const top: TopTracks = { keys: [], listens: [], genres: new Map(), features };
  order.forEach(({ place, listens }, index) => {
    const track = described[place];
    top.keys.push(track.key);
    top.listens.push(listens);
    if (track.genre !== null) top.genres.set(track.genre, (top.genres.get(track.genre) ?? 0) + 1);
    for (let feature = 0; feature < AUDIO_FEATURES.length; feature++)
      features[feature * order.length + index] = track.features.readDoubleBE(8 * feature);
  });
  return top;
}
