/** A row as its container holds it, every value as text. */
export interface RawRow {
  /** The same array for as long as the columns stay the same: in JSON, each record has its own keys. */
  columns: readonly string[];
  cells: readonly string[];
  /** The line on which it begins, or its number where there are no lines. */
  position: number;
  /** Why the cells cannot be matched with the columns. */
  fault?: string;
}

export interface RawTable {
  /** The header; in JSON, the keys of the first records. */
  columns: readonly string[];
  /** Rows come a few hundred at a time, as a promise for each would cost more than reading it. */
  batches: AsyncIterable<RawRow[]>;
  /** A position as messages give it, such as "line 12". */
  place: (position: number) => string;
  /** Of delimited text, which a spreadsheet may have saved. JSON and Parquet have none. */
  separator?: string;
}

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

/** Whether a `--map` names its column by position, counting from 1. */
export function isPosition(name: string): boolean {
  return /^[1-9]\d*$/.test(name);
}

/** The name of a column that has none, or that `--map` names by position. */
export function numberedColumn(position: number | string): string {
  return `column ${position}`;
}

/** The position in such a name; undefined for any other name. */
export function positionOf(column: string): string | undefined {
  return /^column (\d+)$/.exec(column)?.[1];
}
