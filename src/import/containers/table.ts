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
