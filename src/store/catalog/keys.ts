import { inSlices } from "../../runtime/collections/in-slices.js";
import type { Transaction } from "../db/transaction.js";
import type { Writer } from "../db/writer.js";
import { idOf, insertIds, type KeyedTable, newKey, requireRoom } from "./keyed-tables.js";

/** The key of an id that is not in the store. Real keys start at 1, except that those of event names start at 0. */
export const UNKNOWN = -1;

const IDS_AT_ONCE = 50_000;

/** The key of each id, or `UNKNOWN`. */
export async function findKeys(
  transaction: Transaction,
  table: KeyedTable,
  ids: readonly string[],
): Promise<number[]> {
  const distinct = [...new Set(ids)];
  const [found] = await findKeysIn(transaction, [{ table, ids: distinct }]);
  const keys = new Map(distinct.map((id, at) => [id, found[at]]));
  return ids.map((id) => keys.get(id) ?? UNKNOWN);
}

/** The same for distinct ids of several tables, which share a statement. */
export async function findKeysIn(
  transaction: Transaction,
  wanted: readonly { table: KeyedTable; ids: readonly string[] }[],
): Promise<number[][]> {
  const keys: number[][] = wanted.map(() => []);
  for (let start = 0; ; start += IDS_AT_ONCE) {
    const left = wanted
      .map(({ table, ids }, at) => ({ table, ids: ids.slice(start, start + IDS_AT_ONCE), found: keys[at] }))
      .filter(({ ids }) => ids.length > 0);
    if (left.length === 0) return keys;
    const { lists } = await transaction.row<{ lists: number[][] }>(
      `select json_build_array(${left.map(({ table }, at) => keysInOrder(table, `$${at + 1}`)).join()}) as lists`,
      left.map(({ ids }) => ids),
    );
    left.forEach(({ found }, at) => lists[at].forEach((key) => found.push(key)));
  }
}

/** SQL for the keys of an array of ids. Each is looked up by itself, or the planner would scan a table for a few hundred. */
function keysInOrder(table: KeyedTable, ids: string): string {
  return `array(
    select coalesce((select key from ${table} where ${idOf(table)} = wanted), ${UNKNOWN})
    from unnest(${ids}::text[]) with ordinality as given (wanted, position) order by position)`;
}

/** 0 for an empty table. */
export async function highestKey(transaction: Transaction, table: KeyedTable): Promise<number> {
  return (await transaction.row<{ key: number }>(`select coalesce(max(key), 0) as key from ${table}`)).key;
}

/** The distinct ids whose keys are `UNKNOWN`. They are in order, so that writers who create them cannot deadlock. */
export function missingIds(ids: readonly string[], keys: readonly number[]): string[] {
  return [...new Set(ids.filter((_, index) => keys[index] === UNKNOWN))].sort();
}

/** The key of each id, creating those that are missing. Hold off erasure first, and before looking up `found`. */
export async function createKeys(
  writer: Writer,
  table: KeyedTable,
  ids: readonly string[],
  found?: number[],
): Promise<number[]> {
  const keys = found ?? (await findKeys(writer, table, ids));
  const missing = missingIds(ids, keys);
  if (missing.length === 0) return keys;
  await writer.holdOffReservations();
  await requireRoom(writer, table, missing.length, missing[0]);
  const rows = `select ${newKey(table, "new.id", "position")} as key, id
                from unnest($1::text[]) with ordinality as new (id, position)`;
  for (const some of inSlices(missing, IDS_AT_ONCE))
    await writer.run(`${insertIds(table, rows)} on conflict (${idOf(table)}) do nothing`, [some]);
  return findKeys(writer, table, ids);
}
