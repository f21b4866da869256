import { inSlices } from "./in-slices.js";
import { idOf, insertIds, type KeyedTable, newKey, requireRoom } from "./keyed-tables.js";
import type { Transaction } from "./transaction.js";
import type { Writer } from "./writer.js";

/** The key of an id that is not in the store. Real keys start at 1, but for those of the known event names. */
export const UNKNOWN = -1;

const IDS_AT_ONCE = 50_000;

/** The key of each id, or `UNKNOWN`. */
export async function findKeys(
  transaction: Transaction,
  table: KeyedTable,
  ids: readonly string[],
): Promise<number[]> {
  const keys = new Map<string, number>();
  for (const some of inSlices([...new Set(ids)], IDS_AT_ONCE)) {
    const rows = await transaction.rows<{ id: string; key: number }>(
      `select ${idOf(table)} as id, key from ${table} where ${idOf(table)} = any($1)`,
      [some],
    );
    for (const { id, key } of rows) keys.set(id, key);
  }
  return ids.map((id) => keys.get(id) ?? UNKNOWN);
}

/** The distinct ids whose keys are `UNKNOWN`. They are in order, so that writers who create them cannot deadlock. */
export function missingIds(ids: readonly string[], keys: readonly number[]): string[] {
  return [...new Set(ids.filter((_, index) => keys[index] === UNKNOWN))].sort();
}

/** The key of each id, creating those that are missing. Hold off erasure first. */
export async function createKeys(
  writer: Writer,
  table: KeyedTable,
  ids: readonly string[],
): Promise<number[]> {
  const keys = await findKeys(writer, table, ids);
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
