import type { Transaction } from "../db/transaction.js";
import type { EventIds } from "./event-row.js";
import type { Entry } from "./event.js";
import { inChunks } from "./in-chunks.js";
import { entriesToSetAside, readOverlap } from "./overlap/overlap.js";
import { unpackEntries } from "./packed-rows.js";
import { countRows } from "./read-log.js";
import { rowsInRange, type UserRange } from "./read-rows.js";
import { eventThatCounts, storedVersions, type Versions } from "./versions.js";

const ROWS_AT_ONCE = 20_000;
const ALL_USERS: UserRange = { first: 0, last: 2 ** 31 - 1 };

/** Some whole users' events, each with all of its entries. */
interface ListedEvents {
  events: Versions[];
  ids: EventIds;
}

/** Every event that counts, or else every one that has given way, a few users at a time. */
export async function* listEvents(
  transaction: Transaction,
  which: "counting" | "setAside",
): AsyncGenerator<ListedEvents> {
  if (which === "setAside" && (await readOverlap(transaction, [])).kinds.size === 0) return;
  for (const chunk of inChunks(await countRows(transaction, ALL_USERS), ROWS_AT_ONCE, ({ rows }) => rows)) {
    const keys = chunk.map(({ user }) => user);
    const users = await rowsInRange(transaction, { first: keys[0], last: keys[keys.length - 1] });
    const overlap = await readOverlap(transaction, keys);
    const events = users.flatMap(({ user, packed }) => {
      const all = storedVersions(unpackEntries(user, packed));
      const setAside = entriesToSetAside(overlap, all);
      return all.filter(
        (versions) => (eventThatCounts(versions, setAside) ? "counting" : "setAside") === which,
      );
    });
    yield { events, ids: await readIds(transaction, events.flat()) };
  }
}

async function readIds(transaction: Transaction, entries: Entry[]): Promise<EventIds> {
  /** Reads the ids of the keys that the items have in one field. */
  async function lookUp<Field extends string>(
    table: string,
    items: Record<Field, number>[],
    field: Field,
  ): Promise<(key: number) => string> {
    const rows = await transaction.rows<{ key: number; id: string }>(
      `select key, ${table === "property_values" ? "value" : "id"} as id from ${table} where key = any($1)`,
      [[...new Set(items.map((item) => item[field]))]],
    );
    const ids = new Map(rows.map(({ key, id }) => [key, id]));
    return (key) => ids.get(key) ?? "";
  }
  const properties = entries.flatMap((entry) => entry.properties);
  const nameOf = await lookUp("property_names", properties, "name");
  const valueOf = await lookUp("property_values", properties, "value");
  return {
    user: await lookUp("users", entries, "user"),
    track: await lookUp("tracks", entries, "track"),
    context: await lookUp("contexts", entries, "context"),
    name: await lookUp("event_names", entries, "name"),
    property: ({ name, value }) => [nameOf(name), valueOf(value)],
  };
}
