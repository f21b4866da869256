import type { Transaction } from "../db/transaction.js";
import type { Slice } from "./changes/write-changes.js";
import type { GivenUser } from "./event-batch.js";
import { compareIdentities, type Entry, NO_ID } from "./event.js";
import { unpackEntries } from "./packed-rows.js";
import { rowsInSlices, rowsWithIds, type UserRows, wholeOf } from "./read-rows.js";
import { byEvent, storedVersions, type Versions } from "./versions.js";

/** One event's stored entries beside those that a write gives for it. Either may be none. */
export interface Match {
  stored: Versions;
  given: Versions;
}

/**
 * Which of a user's entries to read, beside all that have a given id: those at the given times, which suits a few
 * scattered events; those from the first of these times to the last; or all.
 */
export type Reach = "times" | "slice" | "user";

const SLICES: Record<Reach, (given: Entry[]) => Slice[]> = {
  times: (given) =>
    [...new Set(given.map(({ at }) => at))].map((at) => ({ user: given[0].user, from: at, to: at })),
  slice: (given) => [sliceAround(given)],
  user: ([{ user }]) => [wholeOf(user)],
};

/** The slice from the first to the last of some entries of one user. */
export function sliceAround(entries: readonly Entry[]): Slice {
  const slice = { user: entries[0].user, from: Infinity, to: -Infinity };
  for (const { at } of entries) {
    if (at < slice.from) slice.from = at;
    if (at > slice.to) slice.to = at;
  }
  return slice;
}

/**
 * For each user of a chunk in turn, their given events and the stored ones within reach. Users whose keys are above
 * `newest` have none stored. It queues its statements at once.
 */
export async function besideStored(
  transaction: Transaction,
  chunk: GivenUser[],
  reachOf: (user: number) => Reach,
  newest = Infinity,
): Promise<Iterable<Match[]>> {
  const wanted = chunk
    .filter(({ user }) => user <= newest)
    .map(({ user, entries }) => {
      const [given, reach] = [entries(), reachOf(user)];
      return { slices: SLICES[reach](given), ids: reach === "user" ? [] : idsOf(given) };
    });
  const slices = wanted.flatMap((own) => own.slices);
  const ids = wanted.flatMap((own) => own.ids);
  const found = await Promise.all([rowsInSlices(transaction, slices), rowsWithIds(transaction, ids)]);
  const [byTime, byId] = found.map((users) => new Map(users.map((rows) => [rows.user, rows])));
  // Unpacked one user at a time, since there can be millions of entries in all.
  return (function* () {
    for (const { user, entries } of chunk) {
      yield match(storedVersions(entriesOf(byTime.get(user), byId.get(user))), byEvent(entries()));
    }
  })();
}

function idsOf(given: Entry[]): { user: number; id: string }[] {
  const ids = new Set<string>();
  for (const { id } of given) if (id !== NO_ID) ids.add(id);
  return [...ids].map((id) => ({ user: given[0].user, id }));
}

/** Each entry once, though both readings may have found it. */
function entriesOf(byTime: UserRows | undefined, byId: UserRows | undefined): Entry[] {
  const [first, second] = [byTime, byId].map((rows) => (rows ? unpackEntries(rows.user, rows.packed) : []));
  if (second.length === 0) return first;
  const ids = new Set(second.map(({ id }) => id));
  return first.filter(({ id }) => !ids.has(id)).concat(second);
}

const NONE: Versions = [];

/** Merges two lists in the order of `compareIdentities`. */
function match(stored: Versions[], given: Versions[]): Match[] {
  const matches: Match[] = [];
  let next = 0;
  for (const versions of given) {
    while (next < stored.length && compareIdentities(stored[next][0], versions[0]) < 0)
      matches.push({ stored: stored[next++], given: NONE });
    const isStored = next < stored.length && compareIdentities(stored[next][0], versions[0]) === 0;
    matches.push({ stored: isStored ? stored[next++] : NONE, given: versions });
  }
  while (next < stored.length) matches.push({ stored: stored[next++], given: NONE });
  return matches;
}
