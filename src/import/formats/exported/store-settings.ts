import { requireKeys } from "../../../store/access/api-keys.js";
import { advanceEnd } from "../../../store/events/declare-end.js";
import { rowsIntake } from "../../intake/rows-intake.js";
import type { Format } from "../format.js";

const KEYS_NOTE =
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
        return { stored, duplicates: rows.length - stored, note: stored > 0 ? KEYS_NOTE : undefined };
      },
    ),
};

/** The log's declared end, as `reprise export` writes it. */
export const logEnd: Format = {
  name: "log-end",
  required: ["declared_log_end"],
  begin: () =>
    rowsIntake(
      (row) => row.requiredTime("declared_log_end"),
      async (writer, times) => {
        let stored = 0;
        for (const time of times) stored += Number(await advanceEnd(writer, time));
        return { stored, duplicates: times.length - stored };
      },
    ),
};
