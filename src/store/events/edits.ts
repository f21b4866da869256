import type { Match } from "./beside-stored.js";
import { areAlike, type Entry, LIVE, NO_ID } from "./event.js";
import { latestOf, liveOf, needsOrder, type Versions } from "./versions.js";

/** What a write does to each event that it gives. */
export interface Edit {
  action: "add" | "remove";
  /** The given entries to add, or the stored ones to remove. `setAside` has the stored ones that give way. */
  pick: (match: Match, setAside: ReadonlySet<Entry>) => readonly Entry[];
  /** The given entries that were not picked, and are added as older than all the stored ones. */
  pickOlder?: (match: Match, picked: Versions) => Versions;
}

/**
 * A live write always wins over what is stored. It adds nothing only if earlier live writes already say all that it
 * does. An event that only a file holds is added, since it must outlast that file's removal.
 */
export const ADD_LIVE: Edit = {
  action: "add",
  pick({ stored, given }) {
    const entries = versionsToKeep(stored, given);
    return entries.length === 1 && isDecidedLive(stored, entries[0]) ? [] : entries;
  },
};

function isDecidedLive(stored: Versions, entry: Entry): boolean {
  const last = stored.at(-1);
  if (entry.id !== NO_ID) return last?.source === LIVE && areAlike(last, entry);
  return (
    stored.some(({ source }) => source === LIVE) &&
    entry.properties.every(({ name, value }) => {
      const setter = stored.findLast(({ properties }) => properties.some((other) => other.name === name));
      return setter?.source === LIVE && setter.properties.some((other) => other.value === value);
    })
  );
}

/** A file adds to each event only once. Importing it again adds nothing, and so undoes no later correction. */
export const ADD_FILE: Edit = {
  action: "add",
  pick: ({ stored, given }) =>
    stored.some(({ source }) => source === given[0].source) ? [] : versionsToKeep(stored, given),
};

/**
 * The given versions to store. The last is what they all come to. Before it come those that name a track, context, name
 * or value which no other entry does: the write has created a key for that, and an erasure or a removal finds keys only
 * through entries.
 */
function versionsToKeep(stored: Versions, given: Versions): Versions {
  if (given.length === 1) return given;
  const latest = latestOf(given);
  const named = new Set([...stored, latest].flatMap(keysIn));
  const replaced = given.filter((entry) => {
    const { size } = named;
    for (const key of keysIn(entry)) named.add(key);
    return named.size > size;
  });
  return [...replaced, latest];
}

function keysIn({ track, context, name, properties }: Entry): string[] {
  return [
    `track ${track}`,
    `context ${context}`,
    `name ${name}`,
    ...properties.map(({ value }) => `value ${value}`),
  ];
}

/**
 * An export gives every version of an event, in order. Those that came since the store's are added, so a newer export
 * wins even where it returns to an earlier value. Files come and go, but live writes stay, so they tell which is newer.
 */
export const RESTORE: Edit = {
  action: "add",
  pick({ stored, given }) {
    const [ours, theirs] = [stored, given].map(liveOf);
    const isAgreed = (versions: Versions): boolean => versions.every((entry) => areAlike(entry, given[0]));
    const lacking = given.filter((entry) => !holds(stored, entry));
    if (!needsOrder(given) && isAgreed(stored)) return lacking;

    let shared = 0;
    while (shared < Math.min(ours.length, theirs.length) && areAlike(ours[shared], theirs[shared])) shared++;
    const isOlder = shared === theirs.length && shared < ours.length;
    if (isOlder) return [];
    if (!needsOrder(given)) return lacking;
    return fromFirstLacking(after(stored, ours[shared - 1]), after(given, theirs[shared - 1]));
  },
  pickOlder: ({ stored, given }, picked) =>
    given.filter((entry) => !picked.includes(entry) && !holds(stored, entry)),
};

/** The versions after `entry`, or all of them if it is undefined. */
function after(versions: Versions, entry: Entry | undefined): Versions {
  return entry ? versions.slice(versions.indexOf(entry) + 1) : versions;
}

/**
 * The given versions, from the first that the store does not have in the same order. If the store has the last of them,
 * and in order all others that it has, then what it lacks is older, and none is returned.
 */
function fromFirstLacking(stored: Versions, given: Versions): Versions {
  const countInOrder = (versions: Versions): number =>
    stored.reduce((found, old) => found + Number(holds(versions.slice(found, found + 1), old)), 0);
  const known = given.filter((entry) => holds(stored, entry));
  if (known.at(-1) === given.at(-1) && countInOrder(known) === known.length) return [];
  return given.slice(countInOrder(given));
}

function holds(versions: Versions, entry: Entry): boolean {
  return versions.some((version) => version.source === entry.source && areAlike(version, entry));
}

export function removeFrom(sources: readonly number[]): Edit {
  return { action: "remove", pick: ({ stored }) => stored.filter(({ source }) => sources.includes(source)) };
}

/** Removes an event from every source that holds it. */
export const PURGE: Edit = { action: "remove", pick: ({ stored }) => stored };
