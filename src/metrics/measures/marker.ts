import { Classifier } from "../../engine/classifier.js";
import type { Timeline } from "../../engine/layout/timeline.js";
import { firstAtLeast } from "../../runtime/collections/first-at-least.js";
import { groupBy } from "../../runtime/collections/group-by.js";
import { hasKey, type KeyBits } from "../../runtime/collections/key-set.js";
import { FirstListens } from "./first-listens.js";
import type { PlannedMeasure, PropertyCondition, TallyPlan } from "./plan.js";

export const MOST_MARKED = 30;

/** Flags a first listen while its mark is worked out. It is above the bits of the measures. */
const IS_FIRST = 1 << MOST_MARKED;

const NOT_JUDGED = -1;

/** A measure with its bit in a mark. */
export type MarkedMeasure = PlannedMeasure & { bit: number };

export function bitsOf(measures: MarkedMeasure[]): number {
  return measures.reduce((bits, { bit }) => bits | bit, 0);
}

/**
 * Applies the filters of up to `MOST_MARKED` measures at once. An event's *mark* has the bit of each measure that counts
 * it. Names, places and properties are judged once for each kind of event, and only tracks for each event.
 */
export class Marker {
  private readonly classifiers: Classifier[];
  private readonly conditions: (PropertyCondition & { bit: number })[];
  private readonly trackFilters: { tracks: KeyBits; bits: number }[];
  private readonly novelties: { firstListens: FirstListens; bits: number }[];
  private readonly allBits: number;
  private markOfList = new Int32Array();
  private marks = new Int32Array();

  constructor(measures: MarkedMeasure[], plan: TallyPlan) {
    this.allBits = bitsOf(measures);
    this.classifiers = [...groupBy(measures, ({ surface }) => surface)].map(([surface, some]) => {
      const classes = some.flatMap(({ classes, bit }) => classes.map((events) => ({ ...events, bit })));
      const encode = (isIn: boolean[]): number =>
        classes.reduce((mark, { bit }, at) => (isIn[at] ? mark | bit : mark), 0);
      return new Classifier(surface, classes, encode);
    });
    this.conditions = measures.flatMap(({ conditions, bit }) => conditions.map((one) => ({ ...one, bit })));
    this.trackFilters = [...groupBy(measures, ({ tracks }) => tracks)].map(([tracks, some]) => ({
      tracks,
      bits: bitsOf(some),
    }));
    this.novelties = [...groupBy(measures, ({ firstListen }) => firstListen)].map(([of, some]) => ({
      firstListens: new FirstListens(of, plan),
      bits: bitsOf(some),
    }));
  }

  /** By event, the marks of those from one index up to another. The array is reused. */
  mark(timeline: Timeline, from: number, to: number): Int32Array {
    if (to > this.marks.length) this.marks = new Int32Array(2 * to);
    const { marks } = this;
    const markOfKind = this.markKinds(timeline);
    for (let index = from; index < to; index++) marks[index] = markOfKind[timeline.kind(index)];
    for (const { tracks, bits } of this.trackFilters) {
      for (let index = from; index < to; index++)
        marks[index] &= hasKey(tracks, timeline.track(index)) ? ~0 : ~bits;
    }
    for (const { firstListens, bits } of this.novelties) {
      for (const index of firstListens.find(timeline, to)) marks[index] |= IS_FIRST;
      for (let index = from; index < to; index++) marks[index] &= marks[index] & IS_FIRST ? ~IS_FIRST : ~bits;
    }
    return marks;
  }

  private markKinds(timeline: Timeline): Int32Array {
    const { kinds, lists } = timeline;
    const { classifiers } = this;
    const markOfKind = classifiers[0].classify(timeline);
    for (let surface = 1; surface < classifiers.length; surface++) {
      const others = classifiers[surface].classify(timeline);
      for (let kind = 0; kind < kinds; kind++) markOfKind[kind] |= others[kind];
    }
    if (this.conditions.length === 0) return markOfKind;

    if (lists > this.markOfList.length) this.markOfList = new Int32Array(2 * lists);
    const { markOfList } = this;
    for (let list = 0; list < lists; list++) markOfList[list] = NOT_JUDGED;
    for (let kind = 0; kind < kinds; kind++) {
      const list = timeline.propertyListOf(kind);
      if (markOfList[list] === NOT_JUDGED) markOfList[list] = this.markList(timeline, list);
      markOfKind[kind] &= markOfList[list];
    }
    return markOfKind;
  }

  /** The bits of the measures whose conditions a list of properties meets. */
  private markList(timeline: Timeline, list: number): number {
    let mark = this.allBits;
    for (const { name, values, isIn, bit } of this.conditions) {
      const value = timeline.propertyValue(list, name);
      const at = firstAtLeast(values, value);
      if ((at < values.length && values[at] === value) !== isIn) mark &= ~bit;
    }
    return mark;
  }
}
