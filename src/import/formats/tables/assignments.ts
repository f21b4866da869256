import { grouped } from "../../../runtime/text/grouped.js";
import { quote } from "../../../runtime/reprise-error.js";
import {
  saveAssignments,
  validAssignment,
  type AssignmentRow,
} from "../../../store/experiments/save-assignments.js";
import type { Intake } from "../../intake/intake.js";
import { tableIntake } from "../../intake/table-intake.js";
import type { ImportOptions } from "../../options.js";
import { Refusal } from "../../refusal.js";
import type { Row } from "../../rows/row.js";
import { isBoolean } from "../../values/parse-boolean.js";
import { isNumber } from "../../values/parse-number.js";
import type { Format } from "../format.js";

/** A column with at least this share of numbers is an outcome. Its other values are then refused as mistakes. */
const MOSTLY = 0.5;

function isOutcome(values: string[]): boolean {
  if (values.every((value) => isNumber(value) || isBoolean(value))) return true;
  // A single letter is no evidence, since the F in a column of F and M does not mean false.
  const clear = values.filter((value) => isNumber(value) || (value.length > 1 && isBoolean(value)));
  return clear.length >= MOSTLY * values.length;
}

function begin({ experiment }: ImportOptions, sample: Row[]): Intake {
  if (experiment === undefined && sample.some((row) => !row.has("experiment"))) {
    throw new Refusal("it has assignments but no experiment column; name the experiment with --experiment");
  }
  // Whether each column is an outcome is decided once, from its first value together with the sample.
  const outcomes = new Map<string, boolean>();
  const readOutcome = (row: Row, name: string): [string, number][] => {
    const text = row.value(name);
    if (text === null) return [];
    if (!outcomes.has(name))
      outcomes.set(name, isOutcome([text, ...sample.flatMap((early) => early.value(name) ?? [])]));
    if (!outcomes.get(name)) return [];
    return [
      [name, !isNumber(text) && isBoolean(text) ? Number(row.boolean(name)) : (row.number(name) ?? NaN)],
    ];
  };
  const read = (row: Row): AssignmentRow =>
    validAssignment({
      experiment: row.text("experiment") ?? experiment ?? row.missing("experiment", "its name"),
      userId: row.id("user_id"),
      variant: row.id("variant"),
      assignedAt: row.time("assigned_at"),
      outcomes: row.others().flatMap((name) => readOutcome(row, name)),
    });
  return tableIntake(read, async (writer, rows) => {
    const text = [...outcomes].flatMap(([name, kept]) => (kept ? [] : [quote(name)]));
    const { outcomes: changed, ...report } = await saveAssignments(writer, rows);
    const notes = [
      changed > 0 && `${grouped(changed)} values of outcomes are new or changed`,
      text.length > 0 && `not numbers, and so not outcomes: ${text.join(", ")}`,
    ];
    return { ...report, note: notes.filter(Boolean).join("; ") };
  });
}

export const assignments: Format = {
  name: "assignments",
  required: ["user_id", "variant"],
  telltale: ["experiment", "assigned_at"],
  keepsOthers: true,
  begin,
};
