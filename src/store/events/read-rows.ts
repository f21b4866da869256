import type { Transaction } from "../db/transaction.js";
import type { Slice } from "./changes/write-changes.js";
import { PACKED_ROW } from "./packed-rows.js";

/** User keys, with both ends included. */
export interface UserRange {
  first: number;
  last: number;
}

/** Entries of one user, in no order. A value for each user, not a row for each entry, is several times as fast. */
export interface UserRows {
  user: number;
  rows: number;
  packed: Uint8Array;
  hasIds: boolean;
}

/** Half a millisecond to spare keeps the rounding of seconds from losing an end. */
const isInSlice = (at: string): string =>
  `${at} between to_timestamp((first_at - 0.5) / 1000) and to_timestamp((last_at + 0.5) / 1000)`;

/**
 * The planner takes a slice for a ninth of its user's rows, and would scan the table for a few hundred. With `= any`
 * it cannot hash or merge, and so looks each one up.
 */
const IN_SLICES = `
  unnest($1::integer[], $2::float8[], $3::float8[]) as slice (owner, first_at, last_at), events
  where events.user_key = any(array[owner]) and ${isInSlice("events.at")}`;

function parametersOf(slices: readonly Slice[]): string[] {
  return (["user", "from", "to"] as const).map((field) => `{${slices.map((slice) => slice[field]).join()}}`);
}

// Each of these gives its users in order of key, without those who have no such entry.

export async function rowsInRange(transaction: Transaction, { first, last }: UserRange): Promise<UserRows[]> {
  const users = await transaction.copyOut(packedByUser(`events where user_key between ${first} and ${last}`));
  return users.map(([user, rows, packed, hasIds]) => ({
    user: user.readInt32BE(),
    rows: rows.readInt32BE(),
    packed,
    hasIds: hasIds[0] === 1,
  }));
}

/** The slices must not overlap. */
export async function rowsInSlices(transaction: Transaction, slices: readonly Slice[]): Promise<UserRows[]> {
  return slices.length === 0 ? [] : transaction.rows(packedByUser(IN_SLICES), parametersOf(slices));
}

/** The entries that have one of these distinct ids, which are in order of user so that a scan can be bounded. */
export async function rowsWithIds(
  transaction: Transaction,
  ids: readonly { user: number; id: string }[],
): Promise<UserRows[]> {
  if (ids.length === 0) return [];
  return transaction.rows(
    packedByUser(`unnest($1::integer[], $2::text[]) as wanted (user_key, event_id) join events using (user_key)
     where id = event_id and id <> '' and events.user_key between $3 and $4`),
    [ids.map(({ user }) => user), ids.map(({ id }) => id), ids[0].user, ids[ids.length - 1].user],
  );
}

/** The users whose slice holds an entry of an event that has another outside it. */
export async function usersWithMovedEvents(
  transaction: Transaction,
  slices: readonly Slice[],
): Promise<Set<number>> {
  if (slices.length === 0) return new Set();
  const rows = await transaction.rows<{ user: number }>(
    `select distinct events.user_key as "user" from events other, ${IN_SLICES}
       and (other.user_key, other.id) = (events.user_key, events.id) and other.id <> '' and events.id <> ''
       and not ${isInSlice("other.at")}`,
    parametersOf(slices),
  );
  return new Set(rows.map(({ user }) => user));
}

export function wholeOf(user: number): Slice {
  return { user, from: -Infinity, to: Infinity };
}

function packedByUser(rows: string): string {
  return `select events.user_key as "user", count(*)::integer as rows, string_agg(${PACKED_ROW}, '') as packed,
                 bool_or(id <> '') as "hasIds"
          from ${rows} group by 1 order by 1`;
}
