import { type KeyedTable, valueId } from "../keyed-tables.js";
import { findKeysIn, UNKNOWN } from "../keys.js";
import type { Transaction } from "../transaction.js";
import type { BatchKeys, EventBatch } from "./event-batch.js";
import { LIVE } from "./event.js";
import type { Numbering } from "./numbering.js";

/** Gives a key to each of the ids that was not `found`. */
type Complete = (table: KeyedTable, ids: readonly string[], found: number[]) => Promise<number[]> | number[];

/** The key of each of the batch's ids. Every write takes the tables in this order. */
export async function batchKeys(
  transaction: Transaction,
  batch: EventBatch,
  sources: number[],
  complete: Complete,
): Promise<BatchKeys> {
  const wanted = [
    wantedIn("users", batch.users),
    wantedIn("tracks", batch.tracks),
    wantedIn("contexts", batch.contexts),
    wantedIn("event_names", batch.names),
    wantedIn("property_names", batch.propertyNames),
  ];
  const found = await findKeysIn(transaction, wanted);
  const keys: number[][] = [];
  for (const [at, { table, ids, fixedKeys }] of wanted.entries())
    keys.push(fixedKeys.concat(await complete(table, ids, found[at])));
  const [users, tracks, contexts, names, propertyNames] = keys;

  const valueIds = batch.propertyValues.flatMap(({ ids }, name) =>
    ids.map((id) => valueId(propertyNames[name], id)),
  );
  const [foundValues] = await findKeysIn(transaction, [{ table: "property_values", ids: valueIds }]);
  const values = await complete("property_values", valueIds, foundValues);
  let end = 0;
  const propertyValues = batch.propertyValues.map(({ ids }) => values.slice(end, (end += ids.length)));
  return { users, tracks, contexts, names, propertyNames, propertyValues, sources };
}

function wantedIn(
  table: KeyedTable,
  { ids, fixed }: Numbering,
): { table: KeyedTable; ids: string[]; fixedKeys: number[] } {
  return { table, ids: ids.slice(fixed.length), fixedKeys: [...fixed.keys()] };
}

/** For a batch that is only compared with the store. Each unknown id gets a negative key of its own. */
export function findBatchKeys(transaction: Transaction, batch: EventBatch): Promise<BatchKeys> {
  return batchKeys(transaction, batch, [LIVE], (_table, _ids, found) =>
    found.map((key, at) => (key === UNKNOWN ? UNKNOWN - at : key)),
  );
}
