import { reduce, reduceAndTake } from "../../engine/reduce.js";
import { KeySet } from "../../runtime/collections/key-set.js";
import type { Reader } from "../../store/db/reader.js";
import { COUNT_USAGE, FIND_ENDS, type Facet } from "./count-usage.js";

const BYTES_A_KEY = 100;

/** Most surfaces have enough users among this many, which spares reading all the others. */
const FIRST_USERS = 300;

/**
 * The contexts, or the names of events, that at least `fewestUsers` users have, in code point order. With `only`, the
 * list has that one or is empty.
 */
export async function namesInUse(
  reader: Reader,
  facet: Facet,
  fewestUsers = 1,
  only: string | null = null,
): Promise<string[]> {
  const named = await reader.rows<{ key: number; id: string }>(
    `select key, id from ${facet} where id = coalesce($1, id) order by id`,
    [only],
  );
  const inUseAmong = async (users: "first" | "all"): Promise<string[]> => {
    const usersOf = await usersOfEachKey(reader, facet, users);
    return named.filter(({ key }) => (usersOf.get(key) ?? 0) >= fewestUsers).map(({ id }) => id);
  };
  const found = await inUseAmong("first");
  return found.length === named.length ? found : inUseAmong("all");
}

/** For each key of a facet, how many users have an event with it. */
async function usersOfEachKey(
  reader: Reader,
  facet: Facet,
  among: "first" | "all",
): Promise<Map<number, number>> {
  const count = async (): Promise<Map<number, number>> => {
    const usersOf = new Map<number, number>();
    const first = `select key from users order by key limit ${FIRST_USERS}`;
    const users =
      among === "all" ? null : new KeySet((await reader.rows<{ key: number }>(first)).map(({ key }) => key));
    await reduceAndTake(reader, COUNT_USAGE, facet, users, (partial) => {
      for (const [key, users] of partial) usersOf.set(key, (usersOf.get(key) ?? 0) + users);
    });
    return usersOf;
  };
  const { version } = await reader.state();
  const name = `${among} users of ${facet}`;
  return reader.memory.remember(name, version, count, ({ size }) => BYTES_A_KEY * size);
}

/** When the first and the last event began. Null in an empty log. */
export async function readEnds(reader: Reader): Promise<{ first: Date; last: Date } | null> {
  const find = async (): Promise<{ first: Date; last: Date } | null> => {
    const partials = await reduce(reader, FIND_ENDS, undefined);
    const first = Math.min(...partials.map((ends) => ends.first));
    const last = Math.max(...partials.map((ends) => ends.last));
    return first <= last ? { first: new Date(first), last: new Date(last) } : null;
  };
  return reader.memory.remember("ends of the log", (await reader.state()).version, find, () => BYTES_A_KEY);
}
