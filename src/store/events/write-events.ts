import { admitEvents } from "../erasure/admit.js";
import type { UserWriteReport } from "../rows.js";
import type { Writer } from "../writer.js";
import { createBatchKeys, findBatchKeys } from "./batch-keys.js";
import { changeEntries } from "./change-entries.js";
import type { EventBatch } from "./event-batch.js";
import { LIVE } from "./event.js";
import { Outcome } from "./outcome.js";

/** A live write: stores the events that are not erased, creates unknown users and tracks, and recomputes the rollups touched. */
export async function addEvents(writer: Writer, batch: EventBatch): Promise<UserWriteReport> {
  const { admitted: selection } = await admitEvents(writer, batch);
  const keys = await createBatchKeys(writer, batch, selection, [[LIVE]]);
  const outcome = new Outcome();
  await changeEntries(writer, { action: "add", batch, selection, keys }, outcome);
  const stored = outcome.changed;
  return { stored, duplicates: selection.size - stored, erased: batch.size - selection.size };
}

/** Takes back live writes of these events, and returns how many left the store. Users and tracks stay. */
export async function removeEvents(writer: Writer, batch: EventBatch): Promise<number> {
  await writer.lockUsers(batch.users.ids);
  const keys = await findBatchKeys(writer, batch, [[LIVE]]);
  const outcome = new Outcome();
  await changeEntries(writer, { action: "remove", batch, selection: batch.all(), keys }, outcome);
  return outcome.changed;
}
