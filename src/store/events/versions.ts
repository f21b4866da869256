import {
  areAlike,
  compareIdentities,
  type Entry,
  LIVE,
  NO_ID,
  type Property,
  type StoredEvent,
} from "./event.js";

/** The entries of one event, oldest first. */
export type Versions = readonly Entry[];

/** Sorts one user's entries into events, in the order of `compareIdentities`. Those of one event keep their order. */
export function byEvent(entries: Entry[]): Versions[] {
  const events: Entry[][] = [];
  let previous: Entry | undefined;
  for (const entry of entries.sort(compareIdentities)) {
    if (previous && compareIdentities(previous, entry) === 0) events[events.length - 1].push(entry);
    else events.push([entry]);
    previous = entry;
  }
  return events;
}

/** The same for stored entries. Revisions are equal only where writers did not see each other, so either may win. */
export function storedVersions(entries: Entry[]): Versions[] {
  return byEvent(entries.sort((a, b) => a.revision - b.revision || a.at - b.at || b.source - a.source));
}

/** What the versions of an event come to. With an id the last replaces the rest; without, each sets its properties. */
export function latestOf(versions: Versions): Entry {
  const last = versions[versions.length - 1];
  if (versions.length === 1 || last.id !== NO_ID) return last;
  const byName = new Map<number, Property>();
  for (const { properties } of versions)
    for (const property of properties) byName.set(property.name, property);
  return { ...last, properties: [...byName.values()].sort((a, b) => a.name - b.name) };
}

/** The event as it counts. Undefined if it has no entry, or if all its entries gave way to a fuller source. */
export function eventThatCounts(versions: Versions, setAside: ReadonlySet<Entry>): StoredEvent | undefined {
  const counts = setAside.size === 0 ? versions.length > 0 : versions.some((entry) => !setAside.has(entry));
  return counts ? latestOf(versions) : undefined;
}

export function liveOf(versions: Versions): Versions {
  return versions.filter(({ source }) => source === LIVE);
}

/** Whether an export must list the versions in order: they differ, or several live writes tell how recent it is. */
export function needsOrder(versions: Versions): boolean {
  return liveOf(versions).length > 1 || versions.some((entry) => !areAlike(entry, versions[0]));
}
