import type { Reader } from "../../db/reader.js";
import { type HistoryQuery, queryHistories } from "./history-table.js";
import { type DatedDescription, periodsOf } from "./user-history.js";

/** Users' age, or one of their attributes. */
export type UserField = "age" | { attribute: string };

/** For each user, the time as of which they are read, in milliseconds since 1970. */
export type TimeOf = (user: number) => number;

interface Step {
  since: number;
  value: string | null;
}

/** One field over time, for the users in whom it ever changes. All others always had their latest value. */
export class FieldChanges {
  /** Ascending. */
  readonly users: Int32Array;
  /** The distinct values. An age is in digits, and null stands for none. */
  readonly values: (string | null)[];
  /** By user key, where their steps begin in the next two lists. They end where those of the next key begin. */
  private readonly starts: Int32Array;
  private readonly since: Float64Array;
  /** Positions in `values`. */
  private readonly valueIndexes: Int32Array;

  /** Each user's steps are oldest first, from -Infinity. */
  constructor(stepsByUser = new Map<number, Step[]>()) {
    this.users = Int32Array.from(stepsByUser.keys()).sort();
    this.starts = new Int32Array((this.users.at(-1) ?? 0) + 2);
    const steps: Step[] = [];
    for (let user = 0; user < this.starts.length; user++) {
      this.starts[user] = steps.length;
      for (const step of stepsByUser.get(user) ?? []) steps.push(step);
    }
    this.values = [...new Set(steps.map(({ value }) => value))];
    const indexes = new Map(this.values.map((value, index) => [value, index]));
    this.since = Float64Array.from(steps.map(({ since }) => since));
    this.valueIndexes = Int32Array.from(steps.map(({ value }) => indexes.get(value) ?? 0));
  }

  get bytes(): number {
    const texts = this.values.reduce((sum, value) => sum + 40 + 2 * (value?.length ?? 0), 0);
    return 4 * (this.users.length + this.starts.length) + 12 * this.since.length + texts;
  }

  /** Whether the field ever changes for this user. */
  has(user: number): boolean {
    return user + 1 < this.starts.length && this.starts[user] < this.starts[user + 1];
  }

  /** The position in `values` of what one of `users` had at a time. A change holds from its very millisecond. */
  indexAt(user: number, time: number): number {
    let step = this.starts[user + 1] - 1;
    while (this.since[step] > time) step--;
    return this.valueIndexes[step];
  }

  /** Visits what one of `users` had, oldest first: each value, and the time of the next. */
  visitSteps(user: number, visit: (value: string | null, until: number) => void): void {
    for (let step = this.starts[user], end = this.starts[user + 1]; step < end; step++)
      visit(this.values[this.valueIndexes[step]], step + 1 < end ? this.since[step + 1] : Infinity);
  }
}

/**
 * Kept in memory until the catalog changes. Every reading of the past starts here. A stored definition's filter
 * (`isStored`) reads it for every key, so that an experiment has the same users whoever asks.
 */
export async function readFieldChanges(
  reader: Reader,
  field: UserField,
  isStored = false,
): Promise<FieldChanges> {
  if (reader.latestAttributesOnly && !isStored) return new FieldChanges();
  const { catalogVersion } = await reader.state();
  const load = async (): Promise<FieldChanges> => {
    const [query, parameters] = field === "age" ? [AGE, []] : [ATTRIBUTE, [field.attribute]];
    const stepsByUser = new Map<number, Step[]>();
    for (const [user, history] of await queryHistories(reader, query, parameters)) {
      const descriptions = periodsOf(history);
      if (descriptions.length > 1) stepsByUser.set(user, descriptions.map(stepOf));
    }
    return new FieldChanges(stepsByUser);
  };
  return reader.memory.remember(
    `changes of ${JSON.stringify(field)}`,
    catalogVersion,
    load,
    (changes) => changes.bytes,
  );
}

/** SQL for whether a user's rows have several values of a field, or only some of them have one. */
const differsInRows = (value: string): string =>
  `min((${value}) collate "C") < max((${value}) collate "C") or count(${value}) between 1 and count(*) - 1`;

// These cut each row down to one field. Rows that lack it are still read, since one of them may be the earliest.

const AGE: HistoryQuery = {
  having: differsInRows("fields ->> 'age'"),
  fields: `fields || '{"attributes": {}}'`,
};

const ATTRIBUTE: HistoryQuery = {
  having: differsInRows("fields -> 'attributes' ->> $1"),
  fields: `json_build_object('age', null, 'attributes', case when fields -> 'attributes' ? $1
             then json_build_object($1::text, fields -> 'attributes' -> $1) else '{}' end)`,
};

/** The description has been cut down to one field, so whichever value it has is that field's. */
function stepOf({ since, age, attributes }: DatedDescription): Step {
  return { since, value: age?.toString() ?? Object.values(attributes).at(0) ?? null };
}
