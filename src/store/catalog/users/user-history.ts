import type { Attributes, UserRow } from "../rows.js";

/** What one row says of a user. An absent field keeps its value, and null clears it. */
export interface Fields {
  age?: number | null;
  attributes: Attributes;
}

/** A user at one time. */
export interface Description {
  age: number | null;
  attributes: Record<string, string>;
}

/** A description that holds until the next one begins. */
export interface DatedDescription extends Description {
  /** Milliseconds since 1970; -Infinity for the first. */
  since: number;
}

/** All that was said of a user. */
export interface UserHistory {
  undated: Description;
  /** By the time from which each holds, in no order. */
  dated: ReadonlyMap<number, Fields>;
}

export const NO_HISTORY: UserHistory = { undated: { age: null, attributes: {} }, dated: new Map() };

/** The user's descriptions, oldest first. There is always one, and each differs from the one before. */
export function periodsOf({ undated, dated }: UserHistory): DatedDescription[] {
  const rows = [...dated].sort(([a], [b]) => a - b);
  // The earliest dated row also holds before its time, in the fields that were given no value without a date.
  const earliest = rows.at(0)?.[1];
  let current = describe(overlay(earliest, { ...undated, age: undated.age ?? undefined }));
  const descriptions = [{ since: -Infinity, ...current }];
  for (const [since, fields] of rows) {
    const next = describe(overlay(current, fields));
    if (!sameFields(next, current)) descriptions.push({ since, ...next });
    current = next;
  }
  return descriptions;
}

export function latestDescription(history: UserHistory): Description {
  if (history.dated.size === 0) return history.undated;
  const descriptions = periodsOf(history);
  const { age, attributes } = descriptions[descriptions.length - 1];
  return { age, attributes };
}

/**
 * A history after one write, and how many of the write's rows changed it. Rows of one time count as one, in which
 * the later update the earlier. The undated ones come first, so that they never undo dated rows sent with them.
 */
export function revise(
  before: UserHistory,
  rows: readonly UserRow[],
): { after: UserHistory; stored: number } {
  let undated: Fields | undefined;
  const dated = new Map<number, Fields>();
  for (const row of rows) {
    if (row.since === undefined) undated = overlay(undated, row);
    else dated.set(row.since, overlay(dated.get(row.since), row));
  }

  const byDatedAlone = addDated(before, dated);
  const after = undated ? addDated(setForAllTime(before, undated), dated) : byDatedAlone;
  const news = [...dated.keys()].filter(
    (since) => !sameFields(before.dated.get(since), byDatedAlone.dated.get(since)),
  );
  return { after, stored: news.length + Number(!sameHistory(after, byDatedAlone)) };
}

export function sameFields(a: Fields | undefined, b: Fields | undefined): boolean {
  if (!a || !b) return a === b;
  const names = Object.keys(a.attributes);
  return (
    a.age === b.age &&
    names.length === Object.keys(b.attributes).length &&
    names.every((name) => a.attributes[name] === b.attributes[name])
  );
}

/** The two histories must have rows at the same times. */
function sameHistory(a: UserHistory, b: UserHistory): boolean {
  return (
    sameFields(a.undated, b.undated) &&
    [...a.dated].every(([since, row]) => sameFields(row, b.dated.get(since)))
  );
}

function addDated(history: UserHistory, rows: ReadonlyMap<number, Fields>): UserHistory {
  if (rows.size === 0) return history;
  const dated = new Map(history.dated);
  for (const [since, fields] of rows) dated.set(since, overlay(dated.get(since), fields));
  return { ...history, dated };
}

function setForAllTime({ undated, dated }: UserHistory, fields: Fields): UserHistory {
  return {
    undated: describe(overlay(undated, fields)),
    dated: new Map([...dated].map(([since, row]) => [since, without(row, fields)])),
  };
}

/** The fields of both. Where both have one, that of `over`. */
function overlay(under: Fields | undefined, over: Partial<Fields>): Fields {
  const age = over.age === undefined ? under?.age : over.age;
  return { age, attributes: { ...under?.attributes, ...over.attributes } };
}

/** The fields of `row` that `other` lacks. */
function without(row: Fields, other: Fields): Fields {
  const kept = Object.entries(row.attributes).filter(([name]) => !Object.hasOwn(other.attributes, name));
  return { age: other.age === undefined ? row.age : undefined, attributes: Object.fromEntries(kept) };
}

function describe({ age = null, attributes }: Fields): Description {
  if (hasNoNull(attributes)) return { age, attributes };
  const values = Object.entries(attributes).filter((entry): entry is [string, string] => entry[1] !== null);
  return { age, attributes: Object.fromEntries(values) };
}

function hasNoNull(attributes: Attributes): attributes is Record<string, string> {
  return !Object.values(attributes).includes(null);
}
