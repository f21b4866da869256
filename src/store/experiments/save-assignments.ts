import { LONGEST_LABEL, validId, validNumber, validTime } from "../../runtime/validation.js";
import { createKeys } from "../catalog/keys.js";
import { upsertRows } from "../db/upsert-rows.js";
import type { UserWriteReport } from "../db/write-report.js";
import type { Writer } from "../db/writer.js";
import { admitRows } from "../erasure/erasures.js";
import { holdExperiments } from "./hold-experiments.js";

export interface AssignmentRow {
  experiment: string;
  userId: string;
  variant: string;
  /** Milliseconds since 1970. An assignment without a time serves outcomes only. */
  assignedAt: number | null;
  outcomes?: [name: string, value: number][];
}

export function validAssignment(row: AssignmentRow): AssignmentRow {
  const { experiment, userId, variant, assignedAt, outcomes = [] } = row;
  return {
    experiment: validId("experiment", experiment, LONGEST_LABEL),
    userId: validId("userId", userId),
    variant: validId("variant", variant, LONGEST_LABEL),
    assignedAt: assignedAt === null ? null : validTime("assignedAt", assignedAt),
    outcomes: outcomes.map(([name, value]) => [
      validId("outcome", name, LONGEST_LABEL),
      validNumber(name, value),
    ]),
  };
}

/**
 * Every distinct assignment is kept. A user has one value of each outcome, and a later one replaces it. The report's
 * `outcomes` is how many of those values are new or changed.
 */
export async function saveAssignments(
  writer: Writer,
  given: readonly AssignmentRow[],
): Promise<UserWriteReport & { outcomes: number }> {
  const { rows, erased } = await admitRows(writer, given, "userId", ({ assignedAt }) => assignedAt);
  const ids = rows.map(({ userId }) => userId);
  const users = await createKeys(writer, "users", ids);
  const experimentNames = rows.map(({ experiment }) => experiment);
  const experiments = await holdExperiments(writer, experimentNames);
  const names = [
    ...new Set(rows.flatMap(({ variant, outcomes = [] }) => [variant, ...outcomes.map(([name]) => name)])),
  ];
  const labelKeys = await createKeys(writer, "labels", names);
  const labels = new Map(names.map((name, index) => [name, labelKeys[index]]));
  const labelOf = (name: string): number => labels.get(name) ?? 0;

  const added = await upsertRows(
    writer,
    `insert into assignments select * from unnest($1::int[], $2::int[], $3::timestamptz[], $4::int[]) on conflict do nothing`,
    4,
    rows.map(({ assignedAt, variant }, index) => [
      users[index],
      experiments[index],
      assignedAt === null ? "infinity" : new Date(assignedAt).toISOString(),
      labelOf(variant),
    ]),
  );
  const outcomes = rows.flatMap(({ outcomes = [] }, index) =>
    outcomes.map(([name, value]) => [users[index], experiments[index], labelOf(name), value]),
  );
  const changedOutcomes = await upsertRows(
    writer,
    `insert into outcomes select * from unnest($1::int[], $2::int[], $3::int[], $4::float8[])
     on conflict (user_key, experiment_key, outcome_key)
     do update set value = excluded.value where outcomes.value <> excluded.value`,
    3,
    outcomes,
  );
  if (added + changedOutcomes > 0) for (const user of users) writer.changes.assigned.add(user);
  return { stored: added, duplicates: rows.length - added, erased, outcomes: changedOutcomes };
}
