import { startOfWeek, weekOf } from "../../runtime/calendar.js";
import { firstAtLeast } from "../../runtime/collections/first-at-least.js";
import type { WordList } from "../../runtime/collections/word-list.js";
import { AffectedEvents } from "./affected-events.js";
import { Following } from "./following.js";
import { Kinds } from "./kinds.js";
import type { Splice } from "./splice.js";
import { HEADER, KINDS_IN_A_HALF } from "./timeline.js";

/** Derives timelines. What one says depends on its user's events and on nothing else, however it came about. */
export class TimelineWriter {
  private readonly kinds = new Kinds();
  private readonly following = new Following(this.kinds.extend);
  private readonly affected = new AffectedEvents();
  /** By affected event: its list of surfaces. */
  private followed = new Int32Array();
  /** By event. */
  private kindOf = new Int32Array();

  /** Adds a timeline to `run`; nothing if it has no events. Old events are copied, and derived again only where they may change. */
  write(splice: Splice, run: WordList): void {
    const { length } = splice;
    if (length === 0) return;
    this.numberKinds(splice);

    const header = run.extend(HEADER.size);
    const weeks = writeWeeks(splice, run);
    this.kinds.write(run);
    const values = writeValues(splice, run);
    this.writeEvents(splice, run);

    const { words } = run;
    words[header + HEADER.events] = length;
    words[header + HEADER.weeks] = weeks;
    words[header + HEADER.kinds] = this.kinds.size;
    words[header + HEADER.links] = this.kinds.linkCount;
    words[header + HEADER.values] = values;
  }

  /** Fills `kindOf`. */
  private numberKinds(splice: Splice): void {
    const { old, events, pieces, length } = splice;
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

    for (const { isNew, from, to, start } of pieces)
      if (!isNew) for (let index = from, next = start; index < to; index++) kindOf[next++] = old.kind(index);
    affected.gather(splice);
    this.following.derive(affected.events, followed);
    affected.sources.forEach(({ isNew, index }, row) => {
      kindOf[affected.indexes[row]] = isNew
        ? kinds.ofEvent(events, index, followed[row])
        : kinds.following(old.kind(index), followed[row]);
    });
  }

  private writeEvents({ old, events, pieces, length }: Splice, run: WordList): void {
    const { kindOf } = this;
    const isWide = this.kinds.size > KINDS_IN_A_HALF;
    const first = run.extend(3 * length + (isWide ? length : Math.ceil(length / 2)));
    const { words } = run;
    for (const { isNew, from, to, start } of pieces) {
      for (let index = from, next = first + start; index < to; index++, next++) {
        words[next] = isNew ? events.at[index] - startOfWeek(weekOf(events.at[index])) : old.intoWeek(index);
        words[next + length] = isNew ? events.track[index] : old.track(index);
        words[next + 2 * length] = isNew ? events.msPlayed[index] : old.msPlayed(index);
      }
    }

    const halves = new Uint16Array(words.buffer, Int32Array.BYTES_PER_ELEMENT * (first + 3 * length));
    for (let index = 0; index < length; index++) halves[index] = kindOf[index];
    if (isWide) for (let index = 0; index < length; index++) halves[length + index] = kindOf[index] >>> 16;
  }
}

/** Returns how many weeks have events. */
function writeWeeks({ old, events, pieces }: Splice, run: WordList): number {
  const [weeks, ends]: number[][] = [[], []];
  for (const { isNew, from, to, start } of pieces) {
    for (let index = from; index < to;) {
      const place = isNew ? 0 : old.placeOf(index);
      const week = isNew ? weekOf(events.at[index]) : old.weekAt(place);
      index = isNew
        ? firstAtLeast(events.at, startOfWeek(week + 1), index, to)
        : Math.min(to, old.endOfWeek(place));
      if (weeks.at(-1) !== week) weeks.push(week);
      ends[weeks.length - 1] = start + index - from;
    }
  }
  run.append(weeks);
  run.append(ends);
  return weeks.length;
}

/** Returns how many events have a value. */
function writeValues({ old, events, pieces }: Splice, run: WordList): number {
  const [indexes, values]: number[][] = [[], []];
  for (const { isNew, from, to, start } of pieces) {
    if (!isNew && !old.hasValues) continue;
    for (let index = from; index < to; index++) {
      const value = isNew ? events.value[index] : old.value(index);
      if (Number.isNaN(value)) continue;
      indexes.push(start + index - from);
      values.push(value);
    }
  }
  if (values.length === 0) return 0;
  run.append(indexes);
  run.append(new Int32Array(new Float64Array(values).buffer));
  return values.length;
}
