import { sumOf } from "../../runtime/collections/sum-of.js";
import { inTurns } from "../../runtime/in-turns.js";
import type { Writer } from "../db/writer.js";
import { besideStored, type Reach } from "./beside-stored.js";
import { type Change, ChunkChange } from "./chunk-change.js";
import type { BatchKeys, EventBatch } from "./event-batch.js";

export const EVENTS_A_CHUNK = 25_000;

/** Told how many of a batch's events have been dealt with. */
export type OnProgress = (events: number) => void;

/** Adds or removes the entries of a batch, a chunk at a time. The database writes one while the next is planned. */
export async function changeEntries(
  writer: Writer,
  batch: EventBatch,
  keys: BatchKeys,
  change: Change,
  onProgress?: OnProgress,
): Promise<void> {
  const isLarge = batch.size > EVENTS_A_CHUNK;
  const reachOf = (user: number): Reach =>
    change.lesserUsers.has(user) ? "user" : isLarge ? "slice" : "times";
  // A user whose key is above the highest in `events` has nothing stored, so a large batch need not look for any.
  const [newest] = isLarge
    ? await writer.column<number>("select coalesce(max(user_key), 0) from events")
    : [Infinity];

  let done = 0;
  let planned: ChunkChange | undefined;
  let saving: Promise<void> | undefined;
  for (const chunk of batch.chunks(keys, EVENTS_A_CHUNK)) {
    // This chunk's reading is queued before the previous chunk's writing. That is safe, since they share no user.
    const waiting = Promise.all([besideStored(writer, chunk, reachOf, newest), saving]);
    saving = planned?.save();
    // A failure is thrown where `saving` is next awaited. Until then it must not count as unhandled.
    saving?.catch(() => undefined);
    const [users] = await waiting;
    await writer.copySent;
    const next = (planned = new ChunkChange(writer, change));
    await inTurns(users, (matches) => next.plan(matches));
    done += sumOf(chunk, "size");
    onProgress?.(Math.min(done, batch.size));
  }
  await Promise.all([saving, planned?.save()]);
  if (change.counts.changed > 4 * EVENTS_A_CHUNK) writer.grown.add("events (user_key, at, id)");
}
