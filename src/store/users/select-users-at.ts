import { type Maybe, selectUsers, type UserFilter } from "../filters.js";
import { KeySet } from "../key-set.js";
import type { Reader } from "../reader.js";
import { readFieldChanges, type TimeOf, type UserField } from "./field-changes.js";

/** The part of a filter that is about one field. */
interface Condition {
  field: UserField;
  /** The condition as a filter of its own. */
  alone: UserFilter;
  accepts: (value: string) => boolean;
}

interface Selection {
  /** Those who may pass at some time, or null for everyone. */
  candidates: KeySet | null;
  /** Whether a candidate passes at a time. Left out, all of them always do. */
  passes?: (user: number, time: number) => boolean;
}

/**
 * The users who pass a filter at each of these times, or null for everyone. Neighbouring times at which the same
 * users pass get the very same object, so all do if the filter names nothing that ever changes.
 */
export async function selectUsersAt(
  reader: Reader,
  filter: Maybe<UserFilter>,
  times: number[],
): Promise<(KeySet | null)[]> {
  const { candidates, passes } = await selectOverTime(reader, filter);
  if (!candidates || !passes) return times.map(() => candidates);
  let latest: KeySet | undefined;
  return times.map((time) => {
    const keys = candidates.keys.filter((user) => passes(user, time));
    if (latest?.size !== keys.length || latest.keys.some((key, index) => key !== keys[index]))
      latest = new KeySet(keys);
    return latest;
  });
}

/** The users who pass a filter, each at a time of their own. Null for everyone. */
export async function selectUsersAsOf(
  reader: Reader,
  filter: Maybe<UserFilter>,
  timeOf: TimeOf,
): Promise<KeySet | null> {
  const { candidates, passes } = await selectOverTime(reader, filter);
  if (!candidates || !passes) return candidates;
  return new KeySet(candidates.keys.filter((user) => passes(user, timeOf(user))));
}

async function selectOverTime(reader: Reader, filter: Maybe<UserFilter>): Promise<Selection> {
  const conditions = await Promise.all(
    conditionsOf(filter ?? {}).map(async (condition) => ({
      ...condition,
      changes: await readFieldChanges(reader, condition.field),
    })),
  );
  const changing = conditions.filter(({ changes }) => changes.users.length > 0);
  if (changing.length === 0) return { candidates: await selectUsers(reader, filter) };

  let candidates = await selectUsers(reader, { ...filter, minAge: null, maxAge: null, attributes: null });
  for (const { alone, changes } of conditions) {
    const now = await selectUsers(reader, alone);
    const ever = now && new KeySet([...now.keys.filter((user) => !changes.has(user)), ...changes.users]);
    candidates = KeySet.common(candidates, ever);
  }
  const tests = changing.map(({ changes, accepts }) => {
    const isAccepted = changes.values.map((value) => value !== null && accepts(value));
    return (user: number, time: number) => !changes.has(user) || isAccepted[changes.indexAt(user, time)];
  });
  return { candidates, passes: (user, time) => tests.every((test) => test(user, time)) };
}

function conditionsOf({ minAge, maxAge, attributes }: UserFilter): Condition[] {
  const conditions = (attributes ?? []).map((condition): Condition => {
    const wanted = new Set(condition.in);
    return {
      field: { attribute: condition.name },
      alone: { attributes: [condition] },
      accepts: (value) => wanted.has(value),
    };
  });
  if (typeof (minAge ?? maxAge) !== "number") return conditions;
  const accepts = (age: string): boolean =>
    Number(age) >= (minAge ?? 0) && Number(age) <= (maxAge ?? Infinity);
  return [...conditions, { field: "age", alone: { minAge, maxAge }, accepts }];
}
