import { parseRange, type Range } from "../metrics/exposure/range.js";
import { visitCounted } from "../metrics/exposure/sample.js";
import type { Reader } from "../store/reader.js";
import { HISTORY } from "../store/rollups/histories.js";
import { Crowds } from "./crowds.js";

/** The range that counts every history. */
export const ANY_PLAY = parseRange({ first: 1, last: 1 });

/** By track key, the users who have a counted history with it. */
export async function readCounted(reader: Reader, range: Range): Promise<Crowds> {
  const { last } = await reader.row<{ last: number }>("select coalesce(max(key), 0) as last from tracks");
  const crowds = new Crowds(last + 1);
  await visitCounted(reader, range, (user, words, at) => crowds.add(words[at + HISTORY.track], user));
  return crowds;
}

/** By track key, the users who have played it. */
export async function readPlayers(reader: Reader): Promise<Crowds> {
  const { version } = await reader.state();
  return reader.memory.remember(
    "players of tracks",
    version,
    () => readCounted(reader, ANY_PLAY),
    ({ bytes }) => bytes,
  );
}
