import { Numbering } from "../../stats/numbering.js";
import { startOfWeek, WEEK, weekOf } from "../../store/calendar.js";
import type { EventColumns } from "../../store/events/event-columns.js";
import type { WordList } from "../../store/word-list.js";
import { Following } from "./following.js";
import { FLAG, HEADER, KINDS_IN_A_HALF } from "./timeline.js";

/** Derives timelines. A timeline depends on its user's events and on nothing else. */
export class TimelineWriter {
  /** A link is the rest of its list, and a key. */
  private readonly links = new Numbering();
  /** A kind is a pair of pairs: a flagged name with a context, and a list of properties with one of surfaces. */
  private readonly namesInContexts = new Numbering();
  private readonly pairsOfLists = new Numbering();
  private readonly kinds = new Numbering();
  private readonly extend = (list: number, key: number): number => this.links.numberOf(list, key) + 1;
  private readonly following = new Following(this.extend);
  private followed = new Int32Array();
  private kindOf = new Int32Array();

  /** Adds the timeline of these events to `run`; nothing if there are none. */
  write(events: EventColumns, run: WordList): void {
    if (events.length === 0) return;
    const withValues = this.numberKinds(events);
    const header = run.extend(HEADER.size);
    const weeks = writeWeeks(events, run);
    this.writeKinds(run);
    run.append(withValues);
    if (withValues.length > 0)
      run.append(new Int32Array(Float64Array.from(withValues, (index) => events.value[index]).buffer));
    this.writeEvents(events, run);

    const { words } = run;
    words[header + HEADER.events] = events.length;
    words[header + HEADER.weeks] = weeks;
    words[header + HEADER.kinds] = this.kinds.size;
    words[header + HEADER.links] = this.links.size;
    words[header + HEADER.values] = withValues.length;
  }

  /** Fills `kindOf`, and returns the indexes of the events that have a value. */
  private numberKinds(events: EventColumns): number[] {
    const { length, name, isListen, value, context, properties, propertySets } = events;
    const { namesInContexts, pairsOfLists, kinds } = this;
    for (const numbering of [this.links, namesInContexts, pairsOfLists, kinds]) numbering.reset();
    if (length > this.kindOf.length)
      [this.followed, this.kindOf] = [new Int32Array(2 * length), new Int32Array(2 * length)];
    const { followed, kindOf } = this;
    this.following.derive(events, followed);

    const withValues: number[] = [];
    let lastSet = 0;
    let listOfSet = 0;
    for (let index = 0; index < length; index++) {
      let flaggedName = (name[index] << FLAG.bits) | (isListen[index] * FLAG.isListen);
      if (!Number.isNaN(value[index])) {
        flaggedName |= FLAG.hasValue;
        withValues.push(index);
      }
      if (properties[index] !== lastSet) {
        lastSet = properties[index];
        listOfSet = propertySets[lastSet].reduce(this.extend, 0);
      }
      kindOf[index] = kinds.numberOf(
        namesInContexts.numberOf(flaggedName, context[index]),
        pairsOfLists.numberOf(listOfSet, followed[index]),
      );
    }
    return withValues;
  }

  private writeKinds(run: WordList): void {
    const { kinds, namesInContexts, pairsOfLists, links } = this;
    const { size } = kinds;
    const start = run.extend(4 * size + 2 * links.size);
    const { words } = run;
    for (let kind = 0; kind < size; kind++) {
      words[start + kind] = namesInContexts.firsts[kinds.firsts[kind]];
      words[start + size + kind] = namesInContexts.seconds[kinds.firsts[kind]];
      words[start + 2 * size + kind] = pairsOfLists.firsts[kinds.seconds[kind]];
      words[start + 3 * size + kind] = pairsOfLists.seconds[kinds.seconds[kind]];
    }
    for (let link = 0; link < links.size; link++) {
      words[start + 4 * size + link] = links.firsts[link];
      words[start + 4 * size + links.size + link] = links.seconds[link];
    }
  }

  private writeEvents({ length, at, track, msPlayed }: EventColumns, run: WordList): void {
    const { kindOf } = this;
    const isWide = this.kinds.size > KINDS_IN_A_HALF;
    const start = run.extend(3 * length + (isWide ? length : Math.ceil(length / 2)));
    const { words } = run;
    const halves = new Uint16Array(words.buffer, Int32Array.BYTES_PER_ELEMENT * (start + 3 * length));
    let monday = -Infinity;
    for (let index = 0; index < length; index++) {
      if (at[index] >= monday + WEEK) monday = startOfWeek(weekOf(at[index]));
      words[start + index] = at[index] - monday;
      words[start + length + index] = track[index];
      words[start + 2 * length + index] = msPlayed[index];
      halves[index] = kindOf[index];
      if (isWide) halves[length + index] = kindOf[index] >>> 16;
    }
  }
}

/** Returns how many weeks have events. */
function writeWeeks({ length, at }: EventColumns, run: WordList): number {
  const ends: number[] = [];
  for (let index = 0; index < length;) {
    const week = weekOf(at[index]);
    const nextMonday = startOfWeek(week + 1);
    while (index < length && at[index] < nextMonday) index++;
    run.push(week);
    ends.push(index);
  }
  run.append(ends);
  return ends.length;
}
