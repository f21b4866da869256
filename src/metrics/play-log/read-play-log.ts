import { histories } from "../../engine/projections.js";
import { readEach } from "../../engine/read-each.js";
import { reduce } from "../../engine/reduce.js";
import { inSlices } from "../../runtime/collections/in-slices.js";
import { sumOf } from "../../runtime/collections/sum-of.js";
import { inTurns } from "../../runtime/in-turns.js";
import { unpackWords } from "../../store/db/binary/unpack-words.js";
import type { Reader } from "../../store/db/reader.js";
import { LIST_PLAYERS, type Player } from "./list-players.js";
import { PlayLogWriter, type LoggedHistory, type PlayLog } from "./play-log.js";

/** The id of each track number, and the number of each key. */
export interface TrackOrder {
  ids: string[];
  numbers: Int32Array;
}

const USERS_A_READ = 20_000;

export async function readTrackOrder(reader: Reader): Promise<TrackOrder> {
  const { ids, keys, last } = await reader.row<{ ids: string[]; keys: Buffer; last: number }>(
    `select coalesce(json_agg(id order by id), '[]') as ids, coalesce(max(key), 0) as last,
            coalesce(string_agg(int4send(key), '' order by id), '') as keys
     from tracks`,
  );
  const numbers = new Int32Array(last + 1);
  unpackWords([keys]).forEach((key, number) => (numbers[key] = number));
  return { ids, numbers };
}

/** The users who have plays, in order of id. */
export async function listPlayers(reader: Reader): Promise<Player[]> {
  const players = (await reduce(reader, LIST_PLAYERS, undefined)).flat();
  const byKey = new Map(players.map((player) => [player.key, player]));
  const { keys } = await reader.row<{ keys: Buffer }>(
    "select coalesce(string_agg(int4send(key), '' order by id), '') as keys from users",
  );
  return [...unpackWords([keys])].flatMap((key) => byKey.get(key) ?? []);
}

/** The log of these players, in their order. */
export async function readPlayLog(
  reader: Reader,
  players: Player[],
  { ids, numbers }: TrackOrder,
): Promise<PlayLog> {
  const log = new PlayLogWriter({
    users: players.length,
    histories: sumOf(players, "histories"),
    plays: sumOf(players, "plays"),
    tracks: ids.length,
  });
  const keys = players.map(({ key }) => key);
  for (const some of inSlices(keys, USERS_A_READ)) {
    const cursors = await readEach(reader, histories("all"), some);
    await inTurns(some, (key) => {
      const own: LoggedHistory[] = [];
      for (const history = cursors.get(key); history?.next();) {
        const { track, plays, codes, firstCode } = history;
        own.push({ track: numbers[track], plays, codes, firstCode });
      }
      for (const history of own.sort((a, b) => a.track - b.track)) log.add(history);
      log.endUser();
    });
  }
  return log.finish();
}

/** The ids of some tracks, by key. */
export async function readTrackIds(reader: Reader, keys: readonly number[]): Promise<Map<number, string>> {
  const { found } = await reader.row<{ found: [number, string][] }>(
    "select coalesce(json_agg(json_build_array(key, id)), '[]') as found from tracks where key = any($1)",
    [[...new Set(keys)]],
  );
  return new Map(found);
}
