import { requireKeys } from "../../store/access/api-keys.js";
import type { Format } from "../format.js";
import { rowsIntake } from "../rows-intake.js";

const NOTE =
  "the exported store had keys, so a server answers no one until `reprise keys create` has made one";

/** That a store had keys, as `reprise export` writes it. The keys themselves are never exported. */
export const access: Format = {
  name: "access",
  required: ["store_needs_key"],
  begin: () =>
    rowsIntake(
      (row) => row.boolean("store_needs_key"),
      async (writer, rows) => {
        const stored = Number(rows.includes(true) && (await requireKeys(writer)));
        return { stored, duplicates: rows.length - stored, note: stored > 0 ? NOTE : undefined };
      },
    ),
};
