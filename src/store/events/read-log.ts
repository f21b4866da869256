import type { Slice } from "../changes/write-changes.js";
import { timeOfWords } from "../copy-rows.js";
import type { Transaction } from "../transaction.js";
import { EventColumns } from "./event-columns.js";
import { compareEvents, isListen, type StoredEvent } from "./event.js";

/** User keys, with both ends included. */
export interface UserRange {
  first: number;
  last: number;
}

/** Some users' rows as the database sent them. It is plain data, so that a worker thread can unpack it. */
export interface PackedEvents {
  rows: number;
  users: { user: number; packed: Uint8Array }[];
}

const PACKED = `user_key as "user", string_agg(
  timestamptz_send(at) ||
  int8send(((context_key * 32 + kind * 4 + listened + 1)::bigint << 32) + ms_played + 1) ||
  int4send(track_key), '') as packed`;
const PACKED_BYTES = 20;

/** How many rows each user of the range has, in order of key. Those who have none are left out. */
export function countRows(
  transaction: Transaction,
  { first, last }: UserRange,
): Promise<{ user: number; rows: number }[]> {
  return transaction.rows(
    `select user_key as "user", count(*) as rows from events where user_key between $1 and $2 group by 1 order by 1`,
    [first, last],
  );
}

/** All the events of a range of users. */
export function readUserRange(transaction: Transaction, { first, last }: UserRange): Promise<PackedEvents> {
  return read(transaction, "events where user_key between $1 and $2", [first, last]);
}

/**
 * The events of these slices, which are of distinct users in order of key. Where what counts in a slice depends on
 * rows outside it, more is read: the slices that come back say what.
 */
export async function readSlices(
  transaction: Transaction,
  slices: readonly Slice[],
): Promise<{ slices: readonly Slice[]; events: PackedEvents }> {
  const events = await read(
    transaction,
    `unnest($1::integer[], $2::float8[], $3::float8[]) as slice (user_key, first_at, last_at) join events using (user_key)
     where at between to_timestamp(first_at / 1000) and to_timestamp(last_at / 1000)`,
    (["user", "from", "to"] as const).map((field) => slices.map((slice) => slice[field])),
  );
  return { slices, events };
}

async function read(transaction: Transaction, rows: string, parameters: unknown[]): Promise<PackedEvents> {
  const users = await transaction.rows<PackedEvents["users"][number]>(
    `select ${PACKED} from ${rows} group by user_key order by user_key`,
    parameters,
  );
  return { users, rows: users.reduce((sum, { packed }) => sum + packed.length / PACKED_BYTES, 0) };
}

/**
 * Gives each user's events that count, in order of key: each event once, as last corrected, in order of time, and at
 * equal times with listens last. Users who have none may be passed over. The columns are reused.
 */
export function unpackEvents(
  { users }: PackedEvents,
  visit: (user: number, events: EventColumns) => void,
): void {
  const columns = new EventColumns();
  for (const { user, packed } of users) {
    const view = new DataView(packed.buffer, packed.byteOffset, packed.length);
    const events: StoredEvent[] = [];
    for (let at = 0; at < packed.length; at += PACKED_BYTES) {
      const details = view.getInt32(at + 8);
      events.push({
        user,
        track: view.getInt32(at + 16),
        at: timeOfWords(view.getInt32(at), view.getInt32(at + 4)),
        context: details >>> 5,
        msPlayed: view.getUint32(at + 12) - 1,
        kind: (details >>> 2) & 7,
        listened: (details & 3) - 1,
      });
    }
    events.sort((a, b) => a.at - b.at || Number(isListen(a)) - Number(isListen(b)) || compareEvents(a, b));
    columns.reset(events.length);
    events.forEach((event, index) => {
      if (index > 0 && compareEvents(events[index - 1], event) === 0) return;
      const place = columns.length++;
      columns.at[place] = event.at;
      columns.track[place] = event.track;
      columns.name[place] = event.kind;
      columns.context[place] = event.context;
      columns.msPlayed[place] = event.msPlayed;
      columns.isListen[place] = Number(isListen(event));
      columns.value[place] = NaN;
      columns.properties[place] = 0;
    });
    visit(user, columns);
  }
}
