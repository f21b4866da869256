import { InvalidField } from "../../../runtime/validation.js";
import { restoreErasures } from "../../../store/erasure/restore-erasures.js";
import { ERASURE_BYTES, type ErasureRow } from "../../../store/erasure/save-erasures.js";
import { rowsIntake } from "../../intake/rows-intake.js";
import type { Row } from "../../rows/row.js";
import type { Format } from "../format.js";

function hexadecimal(row: Row, field: string): string {
  const text = row.text(field) ?? "";
  if (text.length === 2 * ERASURE_BYTES && /^[\da-f]+$/i.test(text)) return text.toLowerCase();
  throw new InvalidField(field, text, `${2 * ERASURE_BYTES} hexadecimal digits`);
}

function readErasure(row: Row): ErasureRow {
  return {
    secret: hexadecimal(row, "erasure_key"),
    idHash: hexadecimal(row, "id_hash"),
    until: row.requiredTime("erased_until"),
    hasReturned: row.boolean("has_returned") ?? false,
  };
}

/** Who was erased, as `reprise export` writes it. */
export const erasures: Format = {
  name: "erasures",
  required: ["erasure_key", "id_hash", "erased_until"],
  optional: ["has_returned"],
  begin: () =>
    rowsIntake(readErasure, async (writer, rows) => {
      const { users, ...report } = await restoreErasures(writer, rows);
      return { ...report, note: users > 0 ? `users of this store that it erased: ${users}` : undefined };
    }),
};
