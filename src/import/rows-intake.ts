import type { Writer } from "../store/db/writer.js";
import type { Intake, Saved } from "./format.js";
import { LIMITS } from "./limits.js";
import { Refusal } from "./refusal.js";
import type { Row } from "./row.js";

/** The intake of a table that fits in memory: `read` validates each row, and `save` stores them all. */
export function rowsIntake<T>(
  read: (row: Row) => T,
  save: (writer: Writer, rows: T[]) => Promise<Saved>,
): Intake {
  const rows: T[] = [];
  return {
    add(row) {
      if (rows.push(read(row)) > LIMITS.rowsInMemory)
        throw new Refusal(`it has more than ${LIMITS.rowsInMemory} rows, the limit for its kind; split it`);
      return undefined;
    },
    save: (writer) => save(writer, rows),
  };
}
