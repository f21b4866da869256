import { firstAtLeast } from "../../runtime/collections/first-at-least.js";
import type { Slice } from "../../store/events/changes/write-changes.js";
import type { EventColumns } from "../../store/events/event-columns.js";
import { Timeline } from "./timeline.js";

/** The old events, or the new ones, from one index up to another. `start` is the index that the first of them gets. */
export interface Piece {
  isNew: boolean;
  from: number;
  to: number;
  start: number;
}

/** A timeline to be made of pieces of an old one and of new events. */
export interface Splice {
  old: Timeline;
  events: EventColumns;
  /** In order. None is empty. */
  pieces: Piece[];
  length: number;
}

const EMPTY = new Timeline();

/** `events` take the place of those in some slices of time, which are in order and apart. */
export function spliceOf(
  old: Timeline,
  slices: readonly Omit<Slice, "user">[],
  events: EventColumns,
): Splice {
  const pieces: Piece[] = [];
  let length = 0;
  const add = (isNew: boolean, from: number, to: number): void => {
    if (from < to) pieces.push({ isNew, from, to, start: length });
    length += to - from;
  };
  let [nextOld, nextNew] = [0, 0];
  for (const { from, to } of slices) {
    add(false, nextOld, old.indexAt(from));
    nextOld = old.indexAt(to + 1);
    const endOfNew = firstAtLeast(events.at, to + 1, nextNew, events.length);
    add(true, nextNew, endOfNew);
    nextNew = endOfNew;
  }
  add(false, nextOld, old.length);
  return { old: length > events.length ? old : EMPTY, events, pieces, length };
}

export function spliceOfAll(events: EventColumns): Splice {
  return spliceOf(EMPTY, [{ from: -Infinity, to: Infinity }], events);
}
