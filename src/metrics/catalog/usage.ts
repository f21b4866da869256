import { reduce } from "../../engine/reduce.js";
import { inTurns } from "../../store/in-turns.js";
import type { Reader } from "../../store/reader.js";
import { COUNT_USAGE, FIND_ENDS, type Facet, type Usage } from "./count-usage.js";

const BYTES_A_KEY = 100;

/** By key. What no event has is left out. */
export async function readUsage(reader: Reader, facet: Facet): Promise<Map<number, Usage>> {
  const count = async (): Promise<Map<number, Usage>> => {
    const all = new Map<number, Usage>();
    await inTurns(await reduce(reader, COUNT_USAGE, facet), (partial) => {
      for (const [key, { events, users }] of partial) {
        const sum = all.get(key) ?? { events: 0, users: 0 };
        all.set(key, { events: sum.events + events, users: sum.users + users });
      }
    });
    return all;
  };
  const { version } = await reader.state();
  return reader.memory.remember(`usage of ${facet}`, version, count, ({ size }) => BYTES_A_KEY * size);
}

/** The contexts that the events of at least this many users have, in code point order. With `only`, that one or none. */
export async function surfacesInUse(reader: Reader, fewestUsers = 1, only: string | null = null): Promise<string[]> {
  const usage = await readUsage(reader, "context");
  const contexts = await reader.rows<{ key: number; id: string }>(
    "select key, id from contexts where id = coalesce($1, id) order by id",
    [only],
  );
  return contexts.filter(({ key }) => (usage.get(key)?.users ?? 0) >= fewestUsers).map(({ id }) => id);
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
