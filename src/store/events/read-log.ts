import { sumOf } from "../../runtime/collections/sum-of.js";
import type { Transaction } from "../db/transaction.js";
import type { Slice } from "./changes/write-changes.js";
import { findLesserUsers } from "./overlap/lesser-users.js";
import { readOverlap } from "./overlap/overlap.js";
import { rowsInRange, rowsInSlices, usersWithMovedEvents, wholeOf, type UserRange } from "./read-rows.js";
import type { PackedEvents } from "./unpack-events.js";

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
export async function readUserRange(transaction: Transaction, range: UserRange): Promise<PackedEvents> {
  const users = await rowsInRange(transaction, range);
  return { rows: sumOf(users, "rows"), users, overlap: await readOverlap(transaction, keysOf(users)) };
}

/**
 * The events of these slices, which do not overlap and are in order of user. Where what counts in a slice depends on
 * rows outside it, more is read: the slices that come back say what.
 */
export async function readSlices(
  transaction: Transaction,
  wanted: readonly Slice[],
): Promise<{ slices: readonly Slice[]; events: PackedEvents }> {
  const overlap = await readOverlap(transaction, keysOf(wanted));
  const lesser = await findLesserUsers(transaction, overlap, keysOf(wanted));
  let slices = widen(wanted, (user) => lesser.has(user));
  let users = await rowsInSlices(transaction, slices);

  const withIds = new Set(keysOf(users.filter(({ hasIds }) => hasIds)));
  const moved = await usersWithMovedEvents(
    transaction,
    slices.filter(({ user, from, to }) => withIds.has(user) && (from > -Infinity || to < Infinity)),
  );
  if (moved.size > 0) {
    slices = widen(slices, (user) => moved.has(user));
    users = await rowsInSlices(transaction, slices);
  }
  return { slices, events: { rows: sumOf(users, "rows"), users, overlap } };
}

/** Replaces the slices of each user who `isWhole` by one slice of all time. */
function widen(slices: readonly Slice[], isWhole: (user: number) => boolean): Slice[] {
  return slices.flatMap((slice, index) => {
    if (!isWhole(slice.user)) return slice;
    return index > 0 && slices[index - 1].user === slice.user ? [] : wholeOf(slice.user);
  });
}

function keysOf(items: readonly { user: number }[]): number[] {
  return [...new Set(items.map(({ user }) => user))];
}
