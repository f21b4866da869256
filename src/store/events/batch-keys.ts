import { type KeyedTable, valueId } from "../keyed-tables.js";
import { findKeys, UNKNOWN } from "../keys.js";
import type { Transaction } from "../transaction.js";
import type { BatchKeys, EventBatch } from "./event-batch.js";
import { LIVE } from "./event.js";
import type { Numbering } from "./numbering.js";

type KeysOf = (table: KeyedTable, ids: readonly string[]) => Promise<number[]>;

/** The key of each of the batch's ids. Every write takes the tables in this order. */
export async function batchKeys(batch: EventBatch, sources: number[], keysOf: KeysOf): Promise<BatchKeys> {
  const keysIn = async (table: KeyedTable, { ids, fixed }: Numbering): Promise<number[]> =>
    [...fixed.keys()].concat(await keysOf(table, ids.slice(fixed.length)));
  const keys = {
    users: await keysIn("users", batch.users),
    tracks: await keysIn("tracks", batch.tracks),
    contexts: await keysIn("contexts", batch.contexts),
    names: await keysIn("event_names", batch.names),
    propertyNames: await keysIn("property_names", batch.propertyNames),
  };
  const values = await keysOf(
    "property_values",
    batch.propertyValues.flatMap(({ ids }, name) => ids.map((id) => valueId(keys.propertyNames[name], id))),
  );
  let end = 0;
  const propertyValues = batch.propertyValues.map(({ ids }) => values.slice(end, (end += ids.length)));
  return { ...keys, propertyValues, sources };
}

/** For a batch that is only compared with the store. Each unknown id gets a negative key of its own. */
export function findBatchKeys(transaction: Transaction, batch: EventBatch): Promise<BatchKeys> {
  return batchKeys(batch, [LIVE], async (table, ids) =>
    (await findKeys(transaction, table, ids)).map((key, at) => (key === UNKNOWN ? UNKNOWN - at : key)),
  );
}
