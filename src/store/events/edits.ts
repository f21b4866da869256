import type { Match } from "./beside-stored.js";
import { areAlike, type Entry, LIVE, NO_ID } from "./event.js";
import { latestOf, type Versions } from "./versions.js";

/** What a write does to each event that it gives. */
export interface Edit {
  action: "add" | "remove";
  /** The given entries to add, or the stored ones to remove. `setAside` has the stored ones that give way. */
  pick: (match: Match, setAside: ReadonlySet<Entry>) => readonly Entry[];
}

/**
 * A live write is always the latest word. It adds nothing only where earlier live writes already decide all that it
 * says: an event that just a file holds must outlast that file's removal.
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

/** A file speaks of each event once. Importing it again adds nothing, and so undoes no later correction. */
export const ADD_FILE: Edit = {
  action: "add",
  pick: ({ stored, given }) =>
    stored.some(({ source }) => source === given[0].source) ? [] : versionsToKeep(stored, given),
};

/**
 * What the given versions come to, after each replaced one that names something which no other entry does. The write
 * has created a key for that, and only an entry leads an erasure or a removal to it.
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
 * An export gives every version of an event, in order. Those that the store lacks are added after its own, so a newer
 * export wins even where it returns to an earlier value. Live writes are not removed with a file, so an export that
 * lacks one of the store's is the older: the store's versions are then repeated after it, and stay the latest.
 */
export const RESTORE: Edit = {
  action: "add",
  pick({ stored, given }) {
    const isOlder = stored.some((old) => old.source === LIVE && !isAmong(given, old));
    const unknown = given.filter((entry) => !isAmong(stored, entry));
    if (isOlder) return unknown.length === 0 ? [] : [...unknown, ...stored.map((old) => ({ ...old }))];
    // Sources that all agree are listed in no order.
    if (given.every((entry) => areAlike(entry, given[0]))) return unknown;
    let found = 0;
    for (const old of stored) if (found < given.length && areSameWord(old, given[found])) found++;
    return given.slice(found);
  },
};

function isAmong(versions: Versions, entry: Entry): boolean {
  return versions.some((other) => areSameWord(other, entry));
}

function areSameWord(a: Entry, b: Entry): boolean {
  return a.source === b.source && areAlike(a, b);
}

export function removeFrom(sources: readonly number[]): Edit {
  return { action: "remove", pick: ({ stored }) => stored.filter(({ source }) => sources.includes(source)) };
}

/** Removes an event from every source that holds it. */
export const PURGE: Edit = { action: "remove", pick: ({ stored }) => stored };
