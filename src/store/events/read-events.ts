import { timeOfWords } from "../copy-rows.js";
import type { Transaction } from "../transaction.js";
import { compareEntries, type Entry, eventsThatCount, type StoredEvent } from "./event.js";

/** A user and a track, by key. */
export interface Pair {
  user: number;
  track: number;
}

/** The tables of entries, which have the same columns. */
export const ENTRY_TABLES = ["events", "set_aside_events"] as const;
export type EntryTable = (typeof ENTRY_TABLES)[number];

/** A value for each history, not a row for each event, is several times as fast to send and to read. */
const PACKED = `string_agg(
  timestamptz_send(at) ||
  int8send(((context_key * 32 + kind * 4 + listened + 1)::bigint << 32) + ms_played + 1) ||
  int4send(source), '') as packed`;
const PACKED_BYTES = 20;

/** One user's entries with one track. They stay packed until asked for, since there can be millions in all. */
export class PairEntries implements Pair {
  counting: Buffer | undefined;
  setAside: Buffer | undefined;

  constructor(
    readonly user: number,
    readonly track: number,
  ) {}

  /** Each event that counts, once, in the order of `compareEvents`, which for plays is the order of their history. */
  events(): StoredEvent[] {
    return eventsThatCount(this.entries());
  }

  /** In the order of `compareEntries`. */
  entries(): Entry[] {
    const entries: Entry[] = [];
    if (this.counting) this.unpack(this.counting, false, entries);
    if (this.setAside) this.unpack(this.setAside, true, entries);
    return entries.sort(compareEntries);
  }

  private unpack(packed: Buffer, isSetAside: boolean, into: Entry[]): void {
    const { user, track } = this;
    const view = new DataView(packed.buffer, packed.byteOffset, packed.length);
    for (let at = 0; at < packed.length; at += PACKED_BYTES) {
      const details = view.getInt32(at + 8);
      into.push({
        user,
        track,
        at: timeOfWords(view.getInt32(at), view.getInt32(at + 4)),
        context: details >>> 5,
        msPlayed: view.getUint32(at + 12) - 1,
        kind: (details >>> 2) & 7,
        listened: (details & 3) - 1,
        source: view.getInt32(at + 16),
        isSetAside,
      });
    }
  }
}

/** The entries of these distinct pairs, by user and then track. A pair with none is left out. */
export async function readPairEntries(
  transaction: Transaction,
  pairs: readonly Pair[],
  tables: readonly EntryTable[] = ENTRY_TABLES,
): Promise<PairEntries[]> {
  if (pairs.length === 0) return [];
  return read(
    transaction,
    tables,
    (table) =>
      `unnest($1::integer[], $2::integer[]) as pair (user_key, track_key) join ${table} using (user_key, track_key)`,
    [pairs.map(({ user }) => user), pairs.map(({ track }) => track)],
  );
}

/** All the entries of these users, by user and then track. */
export function readUserEntries(
  transaction: Transaction,
  users: readonly number[],
  tables: readonly EntryTable[] = ENTRY_TABLES,
): Promise<PairEntries[]> {
  return read(transaction, tables, (table) => `${table} where user_key = any($1)`, [users]);
}

/** What a reader sees of a pair: its events, and nothing of their sources. */
export type PairEvents = Pick<PairEntries, "user" | "track" | "events">;

/** All the events of these users, by user and then track. */
export function readUserEvents(transaction: Transaction, users: readonly number[]): Promise<PairEvents[]> {
  return readUserEntries(transaction, users, ["events"]);
}

async function read(
  transaction: Transaction,
  tables: readonly EntryTable[],
  rowsOf: (table: EntryTable) => string,
  parameters: unknown[],
): Promise<PairEntries[]> {
  const found: (Pair & { table: EntryTable; packed: Buffer })[] = [];
  for (const table of tables) {
    const rows = await transaction.rows<{ user_key: number; track_key: number; packed: Buffer }>(
      `select user_key, track_key, ${PACKED} from ${rowsOf(table)} group by user_key, track_key`,
      parameters,
    );
    for (const row of rows)
      found.push({ user: row.user_key, track: row.track_key, table, packed: row.packed });
  }
  const pairs: PairEntries[] = [];
  for (const row of found.sort(comparePairs)) {
    if (pairs.length === 0 || comparePairs(pairs[pairs.length - 1], row) !== 0)
      pairs.push(new PairEntries(row.user, row.track));
    pairs[pairs.length - 1][row.table === "events" ? "counting" : "setAside"] = row.packed;
  }
  return pairs;
}

export function comparePairs(a: Pair, b: Pair): number {
  return a.user - b.user || a.track - b.track;
}
