import type { Match } from "./beside-stored.js";
import { areAlike, type Entry, LIVE, NO_ID } from "./event.js";
import { latestOf } from "./versions.js";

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
    const entry = latestOf(given);
    return isDecidedLive(stored, entry) ? [] : [entry];
  },
};

function isDecidedLive(stored: Match["stored"], entry: Entry): boolean {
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

/** A file has one entry for each event. Importing it again adds none, and so undoes no later correction. */
export const ADD_FILE: Edit = {
  action: "add",
  pick: ({ stored, given }) => unsaid(stored, given.length === 1 ? given : [latestOf(given)]),
};

/** An export gives every version of an event, in order. */
export const RESTORE: Edit = { action: "add", pick: ({ stored, given }) => unsaid(stored, given) };

function unsaid(stored: Match["stored"], entries: readonly Entry[]): readonly Entry[] {
  if (stored.length === 0) return entries;
  return entries.filter(
    (entry) => !stored.some((old) => old.source === entry.source && areAlike(old, entry)),
  );
}

export function removeFrom(sources: readonly number[]): Edit {
  return { action: "remove", pick: ({ stored }) => stored.filter(({ source }) => sources.includes(source)) };
}

/** Removes an event from every source that holds it. */
export const PURGE: Edit = { action: "remove", pick: ({ stored }) => stored };
