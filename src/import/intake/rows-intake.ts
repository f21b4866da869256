import type { Writer } from "../../store/db/writer.js";
import { LIMITS } from "../limits.js";
import { Refusal } from "../refusal.js";
import type { Row } from "../rows/row.js";
import type { Intake, Saved } from "./intake.js";

/**
 * The intake of a table that is held in memory and saved all at once. `read` gives a row's validated item, or else the
 * reason that the row is left out, as text.
 */
export function rowsIntake<Item>(
  read: (row: Row) => Item | string,
  save: (writer: Writer, items: Item[]) => Promise<Saved>,
): Intake {
  const items: Item[] = [];
  return {
    add(row) {
      const item = read(row);
      if (typeof item === "string") return item;
      if (items.push(item) > LIMITS.rowsInMemory)
        throw new Refusal(`it has more than ${LIMITS.rowsInMemory} rows, the limit for its kind; split it`);
      return undefined;
    },
    save: (writer) => save(writer, items),
  };
}
