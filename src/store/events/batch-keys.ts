import { createKeys, findKeys, UNKNOWN } from "../keys.js";
import type { Writer } from "../writer.js";
import type { BatchKeys, EventBatch, EventSelection, IdTable } from "./event-batch.js";

/** The key of each of the batch's ids. Only those that a selected event names are created. */
export async function createBatchKeys(
  writer: Writer,
  batch: EventBatch,
  { ids }: EventSelection,
  sources: BatchKeys["sources"],
): Promise<BatchKeys> {
  return keysBy(sources, async (table) => {
    const keys = await createKeys(writer, table, ids[table]);
    let next = 0;
    return batch[table].ids.map((id) => (id === ids[table][next] ? keys[next++] : UNKNOWN));
  });
}

/** The key of each of the batch's ids, or `UNKNOWN`. */
export function findBatchKeys(
  writer: Writer,
  batch: EventBatch,
  sources: BatchKeys["sources"],
): Promise<BatchKeys> {
  return keysBy(sources, (table) => findKeys(writer, table, batch[table].ids));
}

async function keysBy(
  sources: BatchKeys["sources"],
  lookUp: (table: IdTable) => Promise<number[]>,
): Promise<BatchKeys> {
  return {
    users: await lookUp("users"),
    tracks: await lookUp("tracks"),
    contexts: await lookUp("contexts"),
    sources,
  };
}
