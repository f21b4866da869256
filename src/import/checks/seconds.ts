import { quote } from "../../runtime/reprise-error.js";
import type { Format } from "../formats/format.js";
import type { ImportOptions } from "../options.js";
import { Refusal } from "../refusal.js";
import { durationField } from "../rows/layout.js";
import { unlessInvalid } from "../rows/row.js";
import { DurationTally, unitInName } from "../values/duration-unit.js";
import type { RowCheck } from "./row-check.js";

const ADVICE = "--duration-unit seconds";

/** Refuses or warns of durations that look like seconds. Read as milliseconds, they would make every play a skip. */
export function secondsCheck(format: Format, options: ImportOptions): RowCheck | undefined {
  const field = durationField(format);
  if (field === undefined || options.durationUnit || options.remove) return undefined;
  const tally = new DurationTally();
  let column = "";
  return {
    see(row) {
      if (tally.isMilliseconds) return row;
      column ||= row.columnOf(field) ?? "";
      tally.add(unlessInvalid(() => row.number(field)) ?? 0);
      return row;
    },
    end() {
      const unit = unitInName(column);
      if (unit === "minutes")
        throw new Refusal(`${quote(column)} names minutes; convert it to seconds, and pass ${ADVICE}`);
      if (unit === "seconds")
        throw new Refusal(`${quote(column)} names seconds; pass ${ADVICE} or --duration-unit milliseconds`);
      if (!tally.looksLikeSeconds) return undefined;
      const doubt = `the durations in ${quote(column)} look like seconds (the longest is ${tally.longest})`;
      if (unit === undefined) throw new Refusal(`${doubt}; pass ${ADVICE} or --duration-unit milliseconds`);
      if (format.isService) return undefined;
      return `${doubt}, but were read as milliseconds; if they are seconds, undo this with --remove and pass ${ADVICE}`;
    },
  };
}
