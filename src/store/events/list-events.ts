import type { Transaction } from "../db/transaction.js";
import type { EventIds } from "./event-row.js";
import type { Entry } from "./event.js";
import { entriesToSetAside } from "./overlap/overlap.js";
import { readOverlap } from "./overlap/read-overlap.js";
import { unpackEntries } from "./packed-rows.js";
import { countRows } from "./read-log.js";
import { rowsInRange, type UserRange } from "./read-rows.js";
import { eventThatCounts, storedVersions, type Versions } from "./versions.js";

const ROWS_AT_ONCE = 20_000;
const ALL_USERS: UserRange = { first: 0, last: 2 ** 31 - 1 };

/** Some whole users' events, each with all of its entries. */
export interface ListedEvents {
  events: Versions[];
  ids: EventIds;
}

/** Every event that counts, or else every one that has given way, a few users at a time. */
export async function* listEvents(
  transaction: Transaction,
  which: "counting" | "setAside",
): AsyncGenerator<ListedEvents> {
  if (which === "setAside" && (await readOverlap(transaction, [])).kinds.size === 0) return;
  for (const range of rangesOf(await countRows(transaction, ALL_USERS))) {
    const users = await rowsInRange(transaction, range);
    const overlap = await readOverlap(
      transaction,
      users.map(({ user }) => user),
    );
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

function rangesOf(users: { user: number; rows: number }[]): UserRange[] {
  const ranges: UserRange[] = [];
  let room = 0;
  for (const { user, rows } of users) {
    if (room <= 0) [ranges[ranges.length], room] = [{ first: user, last: user }, ROWS_AT_ONCE];
    ranges[ranges.length - 1].last = user;
    room -= rows;
  }
  return ranges;
}

async function readIds(transaction: Transaction, entries: Entry[]): Promise<EventIds> {
  async function lookUp(table: string, keys: number[], column = "id"): Promise<(key: number) => string> {
    const rows = await transaction.rows<{ key: number; id: string }>(
      `select key, ${column} as id from ${table} where key = any($1)`,
      [[...new Set(keys)]],
    );
    const ids = new Map(rows.map(({ key, id }) => [key, id]));
    return (key) => ids.get(key) ?? "";
  }
  const properties = entries.flatMap((entry) => entry.properties);
  const nameOf = await lookUp(
    "property_names",
    properties.map(({ name }) => name),
  );
  const valueOf = await lookUp(
    "property_values",
    properties.map(({ value }) => value),
    "value",
  );
  return {
    user: await lookUp(
      "users",
      entries.map(({ user }) => user),
    ),
    track: await lookUp(
      "tracks",
      entries.map(({ track }) => track),
    ),
    context: await lookUp(
      "contexts",
      entries.map(({ context }) => context),
    ),
    name: await lookUp(
      "event_names",
      entries.map(({ name }) => name),
    ),
    property: ({ name, value }) => [nameOf(name), valueOf(value)],
  };
}
