import type { Row } from "../rows/row.js";

/** Watches one table for a fault that no single row shows. Either method throws `Refusal` if it finds one. */
export interface RowCheck {
  /** Sees each row before its intake does, and returns the row to store. */
  see: (row: Row) => Row;
  /** Returns a warning, if there is one. */
  end?: () => string | undefined;
}
