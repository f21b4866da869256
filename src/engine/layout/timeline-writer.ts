import { startOfWeek, weekOf } from "../../store/calendar.js";
import type { EventColumns } from "../../store/events/event-columns.js";
import type { WordList } from "../../store/word-list.js";
import { Following } from "./following.js";
import { Kinds } from "./kinds.js";
import { AffectedEvents, type Splice } from "./splice.js";
import { HEADER, KINDS_IN_A_HALF, Timeline } from "./timeline.js";

const EMPTY = new Timeline();

/** Derives timelines. What one says depends on its user's events and on nothing else, however it came about. */
export class TimelineWriter {
  private readonly kinds = new Kinds();
  private readonly following = new Following(this.kinds.extend);
  private readonly affected = new AffectedEvents();
  /** By affected event: its list of surfaces. */
  private followed = new Int32Array();
  /** By event. */
  private kindOf = new Int32Array();

  /** Adds the timeline of these events to `run`; nothing if there are none. */
  write(events: EventColumns, run: WordList): void {
    this.splice({ old: EMPTY, from: 0, to: 0, events }, run);
  }

  /** Adds a timeline with some events replaced. It copies the others, and derives again only what they may change. */
  splice(splice: Splice, run: WordList): void {
    const { old, from, to, events } = splice;
    if (old.length > 0 && to - from === old.length) return this.write(events, run);
    const length = old.length - (to - from) + events.length;
    if (length === 0) return;
    this.numberKinds(splice, length);

    const header = run.extend(HEADER.size);
    const weeks = writeWeeks(splice, run);
    this.kinds.write(run);
    const values = writeValues(splice, run);
    this.writeEvents(splice, length, run);

    const { words } = run;
    words[header + HEADER.events] = length;
    words[header + HEADER.weeks] = weeks;
    words[header + HEADER.kinds] = this.kinds.size;
    words[header + HEADER.links] = this.kinds.linkCount;
    words[header + HEADER.values] = values;
  }

  /** Fills `kindOf`. */
  private numberKinds(splice: Splice, length: number): void {
    const { old, from, to, events } = splice;
    if (length > this.kindOf.length)
      [this.followed, this.kindOf] = [new Int32Array(2 * length), new Int32Array(2 * length)];
    const { kinds, affected, followed, kindOf } = this;
    kinds.resetTo(old);
    if (old.length === 0) {
      this.following.derive(events, followed);
      for (let index = 0; index < length; index++)
        kindOf[index] = kinds.ofEvent(events, index, followed[index]);
      return;
    }

    for (let index = 0; index < from; index++) kindOf[index] = old.kind(index);
    for (let index = to, next = from + events.length; next < length;) kindOf[next++] = old.kind(index++);
    affected.gather(splice);
    this.following.derive(affected.events, followed);
    affected.indexes.forEach((index, row) => {
      const isNew = index >= from && index < from + events.length;
      kindOf[index] = isNew
        ? kinds.ofEvent(events, index - from, followed[row])
        : kinds.following(kindOf[index], followed[row]);
    });
  }

  private writeEvents({ old, from, to, events }: Splice, length: number, run: WordList): void {
    const { kindOf } = this;
    const isWide = this.kinds.size > KINDS_IN_A_HALF;
    const start = run.extend(3 * length + (isWide ? length : Math.ceil(length / 2)));
    const { words } = run;

    const { at, track, msPlayed } = events;
    for (let index = 0, next = start + from; index < events.length; index++, next++) {
      words[next] = at[index] - startOfWeek(weekOf(at[index]));
      words[next + length] = track[index];
      words[next + 2 * length] = msPlayed[index];
    }
    if (old.length > 0) {
      const { intoWeeks, tracks, msPlayed } = old.columns;
      [intoWeeks, tracks, msPlayed].forEach((column, place) => {
        const first = start + place * length;
        for (let index = 0; index < from; index++) words[first + index] = column[index];
        for (let index = to, next = first + from + events.length; index < column.length;)
          words[next++] = column[index++];
      });
    }

    const halves = new Uint16Array(words.buffer, Int32Array.BYTES_PER_ELEMENT * (start + 3 * length));
    for (let index = 0; index < length; index++) halves[index] = kindOf[index];
    if (isWide) for (let index = 0; index < length; index++) halves[length + index] = kindOf[index] >>> 16;
  }
}

/** Returns how many weeks have events. */
function writeWeeks({ old, from, to, events }: Splice, run: WordList): number {
  const [weeks, ends]: number[][] = [[], []];
  const extendTo = (week: number, end: number): void => {
    if (weeks.at(-1) !== week) weeks.push(week);
    ends[weeks.length - 1] = end;
  };
  for (let place = 0, index = 0; index < from; place++)
    extendTo(old.weekAt(place), (index = Math.min(from, old.endOfWeek(place))));
  for (let index = 0; index < events.length;) {
    const week = weekOf(events.at[index]);
    const nextMonday = startOfWeek(week + 1);
    while (index < events.length && events.at[index] < nextMonday) index++;
    extendTo(week, from + index);
  }
  for (let place = old.placeOf(to); place < old.weeks; place++)
    extendTo(old.weekAt(place), old.endOfWeek(place) - to + from + events.length);
  run.append(weeks);
  run.append(ends);
  return weeks.length;
}

/** Returns how many events have a value. */
function writeValues({ old, from, to, events }: Splice, run: WordList): number {
  const [indexes, values]: number[][] = [[], []];
  const add = (index: number, value: number): void => {
    if (!Number.isNaN(value)) values[indexes.push(index) - 1] = value;
  };
  const valued = old.length > 0 ? old.columns.valued : [];
  for (const index of valued) if (index < from) add(index, old.value(index));
  for (let index = 0; index < events.length; index++) add(from + index, events.value[index]);
  for (const index of valued) if (index >= to) add(index - to + from + events.length, old.value(index));
  if (values.length === 0) return 0;
  run.append(indexes);
  run.append(new Int32Array(new Float64Array(values).buffer));
  return values.length;
}
