import { InvalidField } from "../../../runtime/validation.js";
import { requireKeys } from "../../../store/access/api-keys.js";
import { restoreErasures } from "../../../store/erasure/restore-erasures.js";
import { ERASURE_BYTES, type ErasureRow } from "../../../store/erasure/save-erasures.js";
import { advanceEnd } from "../../../store/events/declare-end.js";
import { tableIntake } from "../../intake/table-intake.js";
import type { Row } from "../../rows/row.js";
import type { Format } from "../format.js";

const KEYS_NOTE =
  "the exported store had keys, so a server answers no one until `reprise keys create` has made one";

/** Records that the exported store had API keys. The keys themselves are never exported. */
export const access: Format = {
  name: "access",
  required: ["store_needs_key"],
  begin: () =>
    tableIntake(
      (row) => row.boolean("store_needs_key"),
      async (writer, rows) => {
        const stored = Number(rows.includes(true) && (await requireKeys(writer)));
        return { stored, duplicates: rows.length - stored, note: stored > 0 ? KEYS_NOTE : undefined };
      },
    ),
};

/** The log's declared end, as `reprise export` writes it. */
export const logEnd: Format = {
  name: "log-end",
  required: ["declared_log_end"],
  begin: () =>
    tableIntake(
      (row) => row.requiredTime("declared_log_end"),
      async (writer, times) => {
        let stored = 0;
        for (const time of times) stored += Number(await advanceEnd(writer, time));
        return { stored, duplicates: times.length - stored };
      },
    ),
};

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
    tableIntake(readErasure, async (writer, rows) => {
      const { users, ...report } = await restoreErasures(writer, rows);
      return { ...report, note: users > 0 ? `users of this store that it erased: ${users}` : undefined };
    }),
};
