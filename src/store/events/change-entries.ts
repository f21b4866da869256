import { setImmediate as nextTurn } from "node:timers/promises";
import { inSlices } from "../in-slices.js";
import { Overlap } from "../overlap/overlap.js";
import type { Writer } from "../writer.js";
import { ChunkChange } from "./chunk-change.js";
import type { BatchKeys, EventBatch, EventSelection } from "./event-batch.js";
import { compareEntries, type Entry } from "./event.js";
import { Outcome } from "./outcome.js";
import {
  comparePairs,
  ENTRY_TABLES,
  type EntryTable,
  readPairEntries,
  readUserEntries,
} from "./read-events.js";

export const EVENTS_A_CHUNK = 25_000;
const USERS_AT_ONCE = 20;

/** The database is fed, and requests are answered, only between turns of the event loop. */
const EVENTS_A_TURN = 500;

/** Told how many of a batch's events have been dealt with. */
export type OnProgress = (events: number) => void;

export interface BatchChange {
  action: "add" | "remove" | "purge";
  batch: EventBatch;
  selection: EventSelection;
  keys: BatchKeys;
  onProgress?: OnProgress;
}

/** Adds or removes a batch's entries, and counts what that did into `outcome`. Lock its users first. */
export async function changeEntries(
  writer: Writer,
  { action, batch, selection, keys, onProgress }: BatchChange,
  outcome: Outcome,
): Promise<void> {
  const overlap = await Overlap.of(writer, keys.users);
  const tables: EntryTable[] = overlap.isPossible ? ["events", "set_aside_events"] : ["events"];
  const newest = await newestUser(writer, tables);

  let done = 0;
  let saving: Promise<unknown> = Promise.resolve();
  for (const chunk of batch.chunks(keys, EVENTS_A_CHUNK, selection)) {
    const pairs = await besideStored(writer, chunk, tables, newest);
    const change = new ChunkChange(writer, overlap, outcome, newest);
    let sinceTurn = 0;
    for (const [before, given] of pairs) {
      change[action](before, given);
      if ((sinceTurn += before.length + given.length) < EVENTS_A_TURN) continue;
      sinceTurn = 0;
      await nextTurn();
    }
    await change.finish();
    await saving;
    // Left to run while the next chunk is planned. A failure surfaces at the next await of it.
    saving = change.save();
    saving.catch(() => undefined);
    onProgress?.(Math.min((done += chunk.length), batch.size));
  }
  await saving;
  if (action === "add" && outcome.changed > 4 * EVENTS_A_CHUNK)
    for (const table of ["events", "histories", "user_weeks"]) writer.grown.add(table);
}

/** Decides again which of these users' entries give way, as is needed when their spans change. Lock them first. */
export async function reconsiderUsers(
  writer: Writer,
  users: readonly number[],
  outcome = new Outcome(),
): Promise<void> {
  if (users.length === 0) return;
  const overlap = await Overlap.of(writer, users);
  if (!overlap.isPossible) return;
  for (const some of inSlices([...new Set(users)], USERS_AT_ONCE)) {
    const change = new ChunkChange(writer, overlap, outcome, Infinity);
    for (const pair of await readUserEntries(writer, some)) change.reconsider(pair.entries());
    await change.finish();
    await change.save();
  }
}

/** The highest key of a user who has an entry. */
async function newestUser(writer: Writer, tables: readonly EntryTable[]): Promise<number> {
  let newest = 0;
  for (const table of tables) {
    const { key } = await writer.row<{ key: number | null }>(`select max(user_key) as key from ${table}`);
    newest = Math.max(newest, key ?? 0);
  }
  return newest;
}

/** Each pair's stored entries beside its distinct given ones. Users whose keys are above `newest` have none stored. */
export async function besideStored(
  writer: Writer,
  entries: Entry[],
  tables: readonly EntryTable[] = ENTRY_TABLES,
  newest = Infinity,
): Promise<Iterable<[stored: Entry[], given: Entry[]]>> {
  const groups = distinctByPair(entries);
  const pairs = groups.map(([first]) => first).filter(({ user }) => user <= newest);
  const stored = await readPairEntries(writer, pairs, tables);
  // Unpacked one pair at a time, since there can be millions of entries in all.
  return (function* () {
    let next = 0;
    for (const given of groups) {
      const isStored = next < stored.length && comparePairs(stored[next], given[0]) === 0;
      yield [isStored ? stored[next++].entries() : [], given];
    }
  })();
}

/** Sorts the entries, and gives each pair's without repeats. */
function distinctByPair(entries: Entry[]): Entry[][] {
  const groups: Entry[][] = [];
  let previous: Entry | undefined;
  for (const entry of entries.sort(compareEntries)) {
    if (!previous || comparePairs(previous, entry) !== 0) groups.push([entry]);
    else if (compareEntries(previous, entry) !== 0) groups[groups.length - 1].push(entry);
    previous = entry;
  }
  return groups;
}
