import { advanceEnd } from "../../store/events/declare-end.js";
import type { Format } from "../format.js";
import { rowsIntake } from "../rows-intake.js";

const FIELD = "declared_log_end";

/** The log's declared end, as `reprise export` writes it. */
export const logEnd: Format = {
  name: "log-end",
  required: [FIELD],
  begin: () =>
    rowsIntake(
      (row) => row.requiredTime(FIELD),
      async (writer, times) => {
        let stored = 0;
        for (const time of times) stored += Number(await advanceEnd(writer, time));
        return { stored, duplicates: times.length - stored };
      },
    ),
};
