/** An event as the `events` table holds it. */
export interface StoredEvent {
  user: number;
  track: number;
  /** Milliseconds since 1970. */
  at: number;
  /** A context's key, or `NO_CONTEXT`. */
  context: number;
  /** Or `NOT_GIVEN`. */
  msPlayed: number;
  /** An index into `KNOWN_NAMES`. */
  kind: number;
  /** 1, 0 or `NOT_GIVEN`. */
  listened: number;
}

export const NO_TRACK = 0;
export const NO_CONTEXT = 0;
export const NOT_GIVEN = -1;
export const PLAY = 0;

/** The 30-second rule of Sguerra, Tran and Hennequin (2022). */
const SHORTEST_LISTEN_MS = 30_000;

export function isListen(event: StoredEvent): boolean {
  if (event.kind !== PLAY) return false;
  return event.listened === NOT_GIVEN ? event.msPlayed >= SHORTEST_LISTEN_MS : event.listened === 1;
}

/** Orders by user, track and time, with skips before listens at equal times. 0 only for one and the same event. */
export function compareEvents(a: StoredEvent, b: StoredEvent): number {
  return (
    a.user - b.user ||
    a.track - b.track ||
    a.at - b.at ||
    Number(isListen(a)) - Number(isListen(b)) ||
    a.kind - b.kind ||
    a.msPlayed - b.msPlayed ||
    a.listened - b.listened ||
    a.context - b.context
  );
}

/** One source's row for an event. An event counts once, however many entries it has. */
export interface Entry extends StoredEvent {
  /** A key of `sources`, or `LIVE`. */
  source: number;
  /** Whether it gave way to a fuller source, and so is in `set_aside_events` and not in `events`. */
  isSetAside: boolean;
}

/** The source of all live writes. */
export const LIVE = 0;

export function compareEntries(a: Entry, b: Entry): number {
  return compareEvents(a, b) || a.source - b.source;
}

/** Each event once, from entries in order. */
export function distinctEvents(entries: readonly Entry[]): StoredEvent[] {
  return entries.filter((entry, at) => at === 0 || compareEvents(entries[at - 1], entry) !== 0);
}

/** Each event that has an entry that is not set aside, once, from entries in order. */
export function eventsThatCount(entries: readonly Entry[]): StoredEvent[] {
  const events: StoredEvent[] = [];
  for (const entry of entries) {
    if (entry.isSetAside) continue;
    if (events.length === 0 || compareEvents(events[events.length - 1], entry) !== 0) events.push(entry);
  }
  return events;
}
