import type { UserWriteReport } from "../db/write-report.js";
import type { Writer } from "../db/writer.js";
import { addBatch } from "./add-batch.js";
import { ADD_LIVE } from "./edits.js";
import type { EventBatch } from "./event-batch.js";

/** A live write. `stored` counts the events that are new, corrected or have other properties now. */
export async function addEvents(writer: Writer, batch: EventBatch): Promise<UserWriteReport> {
  const { counts, erased } = await addBatch(writer, batch, { origins: ["live"], edit: ADD_LIVE });
  return { stored: counts.changed, duplicates: batch.size - erased - counts.changed, erased };
}
