import type { Reader } from "../store/db/reader.js";

/** One table of an export. Some format must read its rows back exactly. */
export type Exporter = {
  /** The file's name, without its number and extension. */
  name: string;
} & (
  | {
      /** Selects the rows, with the format's fields as columns. A null is left out, and a JSON column is nested. */
      sql: string;
    }
  | {
      /** Gives the rows some at a time, where SQL cannot. */
      rows: (reader: Reader) => AsyncIterable<object[]>;
    }
);

/** SQL for a timestamptz as ISO 8601 in UTC, whatever the server's zone. */
export function isoTime(column: string): string {
  return `to_char(${column} at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;
}
