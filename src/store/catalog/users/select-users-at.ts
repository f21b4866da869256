import { KeySet } from "../../../runtime/collections/key-set.js";
import type { Reader } from "../../db/reader.js";
import { listedIn, type Maybe, selectUsers, type UserFilter } from "../filters.js";
import { type FieldChanges, readFieldChanges, type TimeOf, type UserField } from "./field-changes.js";

/** The part of a filter that is about one field. */
interface Condition {
  field: UserField;
  /** The condition as a filter of its own. */
  alone: UserFilter;
  /** Null stands for no value. */
  accepts: (value: string | null) => boolean;
}

interface ConditionOverTime extends Condition {
  changes: FieldChanges;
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
  const conditions = await conditionsOverTime(reader, filter);
  if (!conditions) {
    const always = await selectUsers(reader, filter);
    return times.map(() => always);
  }
  const load = async (): Promise<KeySet[]> => {
    const select = await selectorOf(reader, conditions);
    return sharingEqual(times, (time) => select(() => time));
  };
  const described = await reader.memory.remember(
    JSON.stringify(["users at", conditions.map(({ alone }) => alone), times]),
    (await reader.state()).catalogVersion,
    load,
    (sets) => [...new Set(sets)].reduce((sum, { keys }) => sum + keys.byteLength + (keys.at(-1) ?? 0) / 8, 0),
  );
  const others = await selectByOtherConditions(reader, filter);
  return others ? sharingEqual(described, ({ keys }) => keys.filter((user) => others.has(user))) : described;
}

/** The users who pass a filter, each at a time of their own. Null for everyone. */
export async function selectUsersAsOf(
  reader: Reader,
  filter: Maybe<UserFilter>,
  timeOf: TimeOf,
): Promise<KeySet | null> {
  const conditions = await conditionsOverTime(reader, filter);
  if (!conditions) return selectUsers(reader, filter);
  const select = await selectorOf(reader, conditions);
  return KeySet.common(new KeySet(select(timeOf)), await selectByOtherConditions(reader, filter));
}

/** A filter's conditions on age and attributes, or null if none of their fields ever changes. */
async function conditionsOverTime(
  reader: Reader,
  filter: Maybe<UserFilter>,
): Promise<ConditionOverTime[] | null> {
  const conditions: ConditionOverTime[] = [];
  for (const condition of conditionsOf(filter ?? {}))
    conditions.push({
      ...condition,
      changes: await readFieldChanges(reader, condition.field, filter?.isStored),
    });
  return conditions.some(({ changes }) => changes.users.length > 0) ? conditions : null;
}

function conditionsOf({ minAge, maxAge, attributes, isStored }: UserFilter): Condition[] {
  const conditions = (attributes ?? []).map((condition): Condition => {
    const { values, isIn } = listedIn(condition, "attributes");
    const listed = new Set<string | null>(values);
    return {
      field: { attribute: condition.name },
      alone: { attributes: [condition], isStored },
      accepts: (value) => listed.has(value) === isIn,
    };
  });
  if (typeof (minAge ?? maxAge) !== "number") return conditions;
  const accepts = (age: string | null): boolean =>
    age !== null && Number(age) >= (minAge ?? 0) && Number(age) <= (maxAge ?? Infinity);
  return [...conditions, { field: "age", alone: { minAge, maxAge }, accepts }];
}

function selectByOtherConditions(reader: Reader, filter: Maybe<UserFilter>): Promise<KeySet | null> {
  return selectUsers(reader, { ...filter, minAge: null, maxAge: null, attributes: null });
}

/** A function that gives the ascending keys of the users who meet all the conditions at their time. */
async function selectorOf(
  reader: Reader,
  conditions: ConditionOverTime[],
): Promise<(timeOf: TimeOf) => Int32Array> {
  // SQL filters the users whose field never changes. Every other user stays a candidate until a time is given.
  let candidates: KeySet | null = null;
  for (const { alone, changes } of conditions) {
    const now = (await selectUsers(reader, alone))?.keys ?? [];
    const always = now.filter((user) => !changes.has(user));
    candidates = KeySet.common(candidates, new KeySet([...always, ...changes.users]));
  }
  const tests = conditions.map(({ changes, accepts }) => {
    const isAccepted = changes.values.map(accepts);
    return (user: number, time: number) => !changes.has(user) || isAccepted[changes.indexAt(user, time)];
  });
  const keys = candidates?.keys ?? new Int32Array();
  return (timeOf) => keys.filter((user) => tests.every((test) => test(user, timeOf(user))));
}

/** A set of ascending keys for each item. Neighbouring items that have equal keys share one set. */
function sharingEqual<Item>(items: Item[], keysOf: (item: Item) => Int32Array): KeySet[] {
  let latest: KeySet | undefined;
  return items.map((item) => {
    const keys = keysOf(item);
    if (latest?.size !== keys.length || latest.keys.some((key, index) => key !== keys[index]))
      latest = new KeySet(keys);
    return latest;
  });
}
