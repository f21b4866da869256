import type { RawRow, RawTable } from "./table.js";

/** The table with more columns before its own. */
export function addColumns(table: RawTable, names: string[], cellsOf: (row: RawRow) => string[]): RawTable {
  if (names.length === 0) return table;
  let own: RawRow["columns"] | undefined;
  let columns: string[] = [];

  function widen(row: RawRow): RawRow {
    if (row.fault) return row;
    if (row.columns !== own) [own, columns] = [row.columns, names.concat(row.columns)];
    return { columns, cells: cellsOf(row).concat(row.cells), position: row.position };
  }

  async function* batches(): AsyncIterable<RawRow[]> {
    for await (const batch of table.batches) yield batch.map(widen);
  }
  return { ...table, columns: names.concat(table.columns), batches: batches() };
}
