import type { Timeline } from "../../engine/layout/timeline.js";
import { DAY } from "../../runtime/calendar.js";
import { PairNumbering } from "../../runtime/collections/pair-numbering.js";
import { NO_TRACK } from "../../store/events/event.js";
import type { TallyPlan, TrackField } from "./plan.js";

/** What events are told apart by. A number is the key of a property. */
export type ThingKind = "TRACKS" | "ARTISTS" | "GENRES" | "DAYS" | number;

const NO_FIELD: TrackField = { numbers: new Int32Array(), count: 0 };

/** Numbers the track, artist, genre, day or property value of each of one user's events: from 1, and 0 for none. */
export class Things {
  /** By event. */
  of = new Int32Array();
  /** A place for each thing, for the caller to use and to leave at 0. */
  notes = new Int32Array();
  private readonly numbering = new PairNumbering();

  constructor(
    private readonly kind: ThingKind,
    private readonly plan: TallyPlan,
  ) {}

  /** Numbers the events from one index up to another. */
  read(timeline: Timeline, from: number, to: number): void {
    if (to > this.of.length) this.of = new Int32Array(2 * to);
    const most = this.number(timeline, from, to);
    if (most >= this.notes.length) this.notes = new Int32Array(2 * most + 1);
  }

  /** Returns the highest number that a thing can have. */
  private number(timeline: Timeline, from: number, to: number): number {
    const { kind, of, numbering } = this;
    if (kind === "ARTISTS" || kind === "GENRES") {
      const { numbers, count } = (kind === "ARTISTS" ? this.plan.artists : this.plan.genres) ?? NO_FIELD;
      for (let index = from; index < to; index++) {
        const track = timeline.track(index);
        of[index] = track < numbers.length ? numbers[track] : 0;
      }
      return count;
    }
    if (kind === "DAYS") {
      for (let index = from, place = timeline.placeOf(from); index < to; place++) {
        for (const end = Math.min(to, timeline.endOfWeek(place)); index < end; index++)
          of[index] = 1 + 7 * place + ((timeline.intoWeek(index) / DAY) | 0);
      }
      return 7 * timeline.weeks;
    }
    numbering.reset(kind === "TRACKS" ? to - from : timeline.lists);
    for (let index = from; index < to; index++) {
      const key =
        kind === "TRACKS"
          ? timeline.track(index)
          : timeline.propertyValue(timeline.propertyListOf(timeline.kind(index)), kind);
      of[index] = key === NO_TRACK ? 0 : 1 + numbering.numberOf(key, 0);
    }
    return numbering.size;
  }
}
