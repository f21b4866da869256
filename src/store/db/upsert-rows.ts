import { inSlices } from "../../runtime/collections/in-slices.js";
import type { Transaction } from "./transaction.js";

const ROWS_AT_ONCE = 50_000;

/**
 * Runs an INSERT that takes an array for each column, and returns the number of rows that it wrote. Of rows
 * that agree in their first `keyColumns` columns, only the last is sent.
 */
export async function upsertRows(
  writer: Transaction,
  sql: string,
  keyColumns: number,
  rows: (string | number)[][],
): Promise<number> {
  const latest = new Map(rows.map((row) => [row.slice(0, keyColumns).join("\0"), row]));
  let written = 0;
  for (const some of inSlices([...latest.values()], ROWS_AT_ONCE)) {
    const columns = some[0].map((_, column) => some.map((row) => row[column]));
    // The returned rows are counted, since the count that Citus reports includes rows that were not written.
    written += (await writer.rows(`${sql} returning 1`, columns)).length;
  }
  return written;
}
