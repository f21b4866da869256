import { type KeyedTable, valueId } from "../catalog/keyed-tables.js";
import { findKeys, findKeysIn, UNKNOWN } from "../catalog/keys.js";
import type { Transaction } from "../db/transaction.js";
import type { BatchKeys, EventBatch } from "./event-batch.js";
import { LIVE } from "./event.js";
import type { IdNumbering } from "./id-numbering.js";

/** Gives a key to each of the ids that was not `found`. */
type Complete = (table: KeyedTable, ids: readonly string[], found: number[]) => Promise<number[]> | number[];

/**
 * The key of each of the batch's ids. Every write completes the tables in this order, so that none deadlock. An import
 * holds each new id until its commit, so the values, of which it may have millions, come before what live writes need most.
 */
export async function batchKeys(
  transaction: Transaction,
  batch: EventBatch,
  sources: number[],
  complete: Complete,
): Promise<BatchKeys> {
  const wanted = [
    wantedIn("property_names", batch.propertyNames),
    wantedIn("contexts", batch.contexts),
    wantedIn("users", batch.users),
    wantedIn("tracks", batch.tracks),
    wantedIn("event_names", batch.names),
  ];
  const found = await findKeysIn(transaction, wanted);
  async function keysIn(table: KeyedTable): Promise<number[]> {
    const at = wanted.findIndex((list) => list.table === table);
    return wanted[at].fixedKeys.concat(await complete(table, wanted[at].ids, found[at]));
  }

  const propertyNames = await keysIn("property_names");
  const valueIds = batch.propertyValues.flatMap(({ ids }, name) =>
    ids.map((id) => valueId(propertyNames[name], id)),
  );
  const foundValues = await findKeys(transaction, "property_values", valueIds);
  const values = await complete("property_values", valueIds, foundValues);
  let end = 0;
  const propertyValues = batch.propertyValues.map(({ ids }) => values.slice(end, (end += ids.length)));
  return {
    propertyNames,
    propertyValues,
    contexts: await keysIn("contexts"),
    users: await keysIn("users"),
    tracks: await keysIn("tracks"),
    names: await keysIn("event_names"),
    sources,
  };
}

function wantedIn(
  table: KeyedTable,
  { ids, fixed }: IdNumbering,
): { table: KeyedTable; ids: string[]; fixedKeys: number[] } {
  return { table, ids: ids.slice(fixed.length), fixedKeys: [...fixed.keys()] };
}

/**
 * The keys of a batch that is only compared with the store. An id that the store lacks gets a stand-in: a negative
 * number, which matches no stored row, and which differs from the others so that the batch's events stay distinct.
 */
export function findBatchKeys(transaction: Transaction, batch: EventBatch): Promise<BatchKeys> {
  return batchKeys(transaction, batch, [LIVE], (_table, _ids, found) =>
    found.map((key, at) => (key === UNKNOWN ? -1 - at : key)),
  );
}
