import type { Reader } from "../db/reader.js";
import type { Experiment } from "./experiment.js";
import { findLabels } from "./label.js";
import { readUserColumns, type UserColumns } from "./user-columns.js";

/** The users who entered an experiment, in order of key. The first three lists run in step. */
export interface Entrants {
  users: Int32Array;
  /** A position in `variants`. */
  variantOf: Int32Array;
  /** Milliseconds since 1970, or NaN for a user whose assignments have no time. */
  assignedAt: Float64Array;
  /** The names of the variants that anyone was assigned to, in code point order. */
  variants: string[];
  /** The users who are left out for being in several variants. */
  inSeveral: Int32Array;
  /** When each of those was first assigned, as in `assignedAt`. */
  inSeveralSince: Float64Array;
}

/** The entrants that were last worked out from some assignments, and for which end. */
const kept = new WeakMap<UserColumns, { endsAt: number; entrants: Entrants }>();

/** A user enters at their first assignment before the experiment's end. The result is shared: never change it. */
export async function readEntrants(
  reader: Reader,
  { key, definition }: Pick<Experiment, "key" | "definition">,
): Promise<Entrants> {
  const endsAt = definition?.endsAt ?? Infinity;
  const assignments = await readUserColumns(reader, {
    table: "assignments",
    where: `experiment_key = ${key}`,
    columns: ["coalesce(1000 * extract(epoch from nullif(assigned_at, 'infinity')), 'NaN')", "variant_key"],
  });
  const known = kept.get(assignments);
  if (known?.endsAt === endsAt) return known.entrants;
  const entrants = await entrantsOf(reader, assignments, endsAt);
  kept.set(assignments, { endsAt, entrants });
  return entrants;
}

async function entrantsOf(
  reader: Reader,
  { users, columns: [times, labels] }: UserColumns,
  endsAt: number,
): Promise<Entrants> {
  const [firstRows, crossedRows]: number[][] = [[], []];
  const seen = new Set<number>();
  for (let row = 0; row < users.length;) {
    const user = users[row];
    let first = -1;
    let several = false;
    for (; row < users.length && users[row] === user; row++) {
      if (times[row] >= endsAt) continue;
      seen.add(labels[row]);
      if (first < 0) first = row;
      several ||= labels[row] !== labels[first];
    }
    if (several) crossedRows.push(first);
    else if (first >= 0) firstRows.push(first);
  }

  const named = await findLabels(reader, [...seen]);
  const positions = new Map(named.map(({ key }, position) => [key, position]));
  return {
    users: new Int32Array(firstRows.map((row) => users[row])),
    variantOf: new Int32Array(firstRows.map((row) => positions.get(labels[row]) ?? 0)),
    assignedAt: new Float64Array(firstRows.map((row) => times[row])),
    variants: named.map(({ name }) => name),
    inSeveral: new Int32Array(crossedRows.map((row) => users[row])),
    inSeveralSince: new Float64Array(crossedRows.map((row) => times[row])),
  };
}
