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
    change.lesserUsers.has(user) ? "user" : isLarge ? "period" : "times";
  const newest = isLarge ? await newestUser(writer) : Infinity;

  let done = 0;
  let planned: ChunkChange | undefined;
  let saving: Promise<void> | undefined;
  for (const chunk of batch.chunks(keys, EVENTS_A_CHUNK)) {
    // The reading is queued ahead of the last chunk's writing, which is of other users.
    const waiting = Promise.all([besideStored(writer, chunk, reachOf, newest), saving]);
    saving = planned?.save();
    // A failure surfaces at the next await of it.
    saving?.catch(() => undefined);
    const [users] = await waiting;
    await writer.copySent;
    const next = (planned = new ChunkChange(writer, change));
    await inTurns(users, (matches) => next.plan(matches));
    for (const { size } of chunk) done += size;
    onProgress?.(Math.min(done, batch.size));
  }
  await Promise.all([saving, planned?.save()]);
  if (change.outcome.changed > 4 * EVENTS_A_CHUNK) writer.grown.add("events (user_key, at, id)");
}

/** The highest key of a user who has an entry. */
async function newestUser(writer: Writer): Promise<number> {
  const { key } = await writer.row<{ key: number | null }>("select max(user_key) as key from events");
  return key ?? 0;
}
