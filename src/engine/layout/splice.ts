import { EventColumns } from "../../store/events/event-columns.js";
import type { Timeline } from "./timeline.js";

/** New events in place of those of a timeline from one index up to another. */
export interface Splice {
  old: Timeline;
  from: number;
  to: number;
  events: EventColumns;
}

/** Tracks are told apart only by their keys' last bits. Taking a few too many does no harm. */
const TRACK_BITS = 2 ** 12 - 1;

/**
 * The events whose facts a splice may change: the new ones, and those of the tracks that it adds or removes, since
 * discovery never crosses tracks. They have only the columns that `Following` reads.
 */
export class AffectedEvents {
  readonly events = new EventColumns();
  /** The index of each after the splice. */
  readonly indexes: number[] = [];
  private readonly isTouched = new Uint8Array(TRACK_BITS + 1);

  gather({ old, from, to, events: added }: Splice): void {
    const { isTouched, indexes, events } = this;
    const { tracks } = old.columns;
    isTouched.fill(0);
    for (let index = from; index < to; index++) isTouched[tracks[index] & TRACK_BITS] = 1;
    for (let index = 0; index < added.length; index++) isTouched[added.track[index] & TRACK_BITS] = 1;

    const shift = added.length - (to - from);
    indexes.length = 0;
    for (let index = 0; index < from; index++) if (isTouched[tracks[index] & TRACK_BITS]) indexes.push(index);
    for (let index = 0; index < added.length; index++) indexes.push(from + index);
    for (let index = to; index < tracks.length; index++)
      if (isTouched[tracks[index] & TRACK_BITS]) indexes.push(index + shift);

    events.reset(indexes.length);
    for (const index of indexes) {
      if (index < from) this.addOld(old, index);
      else if (index < from + added.length) this.addNew(added, index - from);
      else this.addOld(old, index - shift);
    }
  }

  private addOld(old: Timeline, index: number): void {
    const kind = old.kind(index);
    this.add(old.time(index), old.track(index), old.nameOf(kind), old.contextOf(kind), +old.isListen(kind));
  }

  private addNew({ at, track, name, context, isListen }: EventColumns, index: number): void {
    this.add(at[index], track[index], name[index], context[index], isListen[index]);
  }

  private add(at: number, track: number, name: number, context: number, isListen: number): void {
    const { events } = this;
    const row = events.length++;
    events.at[row] = at;
    events.track[row] = track;
    events.name[row] = name;
    events.context[row] = context;
    events.isListen[row] = isListen;
  }
}
