import type { Reader } from "../db/reader.js";
import { findLabels, type Label } from "./label.js";
import { readUserColumns } from "./user-columns.js";

/** The outcomes that any user has in the experiment, by name. */
export async function listOutcomes(reader: Reader, experiment: number): Promise<Label[]> {
  const keys: number[] = [];
  // Stepping through the index costs one lookup for each outcome, while `distinct` would read every user's rows.
  for (;;) {
    const { next } = await reader.row<{ next: number | null }>(
      "select min(outcome_key) as next from outcomes where experiment_key = $1 and outcome_key > $2",
      [experiment, keys.at(-1) ?? 0],
    );
    if (next === null) return findLabels(reader, keys);
    keys.push(next);
  }
}

/** The users who have a value of an outcome, and those values. */
export async function readOutcome(
  reader: Reader,
  experiment: number,
  outcome: number,
): Promise<{ users: Int32Array; values: Float64Array }> {
  const where = `experiment_key = ${experiment} and outcome_key = ${outcome}`;
  const { users, columns } = await readUserColumns(reader, {
    table: "outcomes",
    where,
    columns: ["value", "outcome_key"],
  });
  return { users, values: columns[0] };
}
