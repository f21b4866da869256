import type { Timeline } from "../../engine/layout/timeline.js";
import { DAY } from "../../runtime/calendar.js";
import { PairNumbering } from "../../runtime/collections/pair-numbering.js";
import type { TallyPlan, TrackField } from "./plan.js";

/** What events are told apart by. A number is the key of a property. */
export type ThingKind = "TRACKS" | "ARTISTS" | "GENRES" | "DAYS" | number;

const NO_FIELD: TrackField = { numbers: new Int32Array(), count: 0 };

/** Numbers the track, artist, genre, day or property value of some of a user's events: from 1, and 0 for none. */
export class Things {
  /** The thing of each event that was last read, in the same order. */
  of = new Int32Array();
  /** A place for each thing, for the caller to use and to leave at 0. */
  notes = new Int32Array();
  private readonly field: TrackField | undefined;
  private readonly numbering = new PairNumbering();

  constructor(
    private readonly kind: ThingKind,
    { artists = NO_FIELD, genres = NO_FIELD }: TallyPlan,
  ) {
    this.field = kind === "ARTISTS" ? artists : kind === "GENRES" ? genres : undefined;
  }

  /** Numbers the events at the first `count` of some ascending indexes. */
  read(timeline: Timeline, indexes: Int32Array, count: number): void {
    if (count > this.of.length) this.of = new Int32Array(2 * count);
    const { field, kind } = this;
    let highest: number;
    if (field) highest = this.lookUp(field, timeline, indexes, count);
    else if (kind === "DAYS") highest = this.numberDays(timeline, indexes, count);
    else highest = this.numberKeys(timeline, indexes, count);
    if (highest >= this.notes.length) this.notes = new Int32Array(2 * highest + 1);
  }

  // Each of these returns the highest number that it can give.

  private lookUp(field: TrackField, timeline: Timeline, indexes: Int32Array, count: number): number {
    const { of } = this;
    const { numbers } = field;
    for (let at = 0; at < count; at++) {
      const track = timeline.track(indexes[at]);
      of[at] = track < numbers.length ? numbers[track] : 0;
    }
    return field.count;
  }

  private numberDays(timeline: Timeline, indexes: Int32Array, count: number): number {
    const { of } = this;
    for (let at = 0, place = timeline.placeOf(indexes[0]); at < count; at++) {
      while (timeline.endOfWeek(place) <= indexes[at]) place++;
      of[at] = 1 + 7 * place + ((timeline.intoWeek(indexes[at]) / DAY) | 0);
    }
    return 7 * timeline.weeks;
  }

  /** Tracks and values are too many to have a note each, so those that these events have are numbered afresh. */
  private numberKeys(timeline: Timeline, indexes: Int32Array, count: number): number {
    const { of, numbering, kind } = this;
    numbering.reset(count);
    for (let at = 0; at < count; at++) {
      const key =
        typeof kind === "number"
          ? timeline.propertyValue(timeline.propertyListOf(timeline.kind(indexes[at])), kind)
          : timeline.track(indexes[at]);
      of[at] = key === 0 ? 0 : 1 + numbering.numberOf(key, 0);
    }
    return numbering.size;
  }
}
