import { Timeline } from "../../engine/layout/timeline.js";
import { groupBy } from "../../runtime/collections/group-by.js";
import { inSlices } from "../../runtime/collections/in-slices.js";
import { bitsOf, Marker, MOST_MARKED, type MarkedMeasure } from "./marker.js";
import type { PlannedMeasure, TallyPlan } from "./plan.js";
import { Things, type ThingKind } from "./things.js";

const MINUTE = 60_000;

/** A measure with its place in the plan, which is also that of its value in a row. */
type Column = MarkedMeasure & { column: number };

/** Works out all the measures of a plan for stretches of a timeline. They share the reading of its events. */
export class Tallier {
  /** The number of measures. */
  readonly width: number;
  private readonly banks: Bank[];

  constructor(plan: TallyPlan) {
    this.width = plan.measures.length;
    const columns = plan.measures.map((measure, column) => ({
      ...measure,
      column,
      bit: 1 << (column % MOST_MARKED),
    }));
    this.banks = [...inSlices(columns, MOST_MARKED)].map((some) => new Bank(some, plan));
  }

  /** Every stretch that is then tallied must lie within these indexes. */
  open(timeline: Timeline, from: number, to: number): void {
    for (const bank of this.banks) bank.open(timeline, from, to);
  }

  /** Writes each measure of the events from one index up to another into `values`, from `row` on. */
  tally(from: number, to: number, values: Float64Array, row: number): void {
    for (const bank of this.banks) bank.tally(from, to, values, row);
  }
}

function thingOf({ tally, property }: PlannedMeasure): ThingKind | null {
  if (tally === "TRACKS" || tally === "MOST_OF_A_TRACK") return "TRACKS";
  if (tally === "PROPERTY_VALUES") return property;
  return tally === "ARTISTS" || tally === "GENRES" || tally === "DAYS" ? tally : null;
}

/** The measures that count different things of one kind, or the most events of one thing. */
interface ByThing {
  things: Things;
  distinct: Column[];
  distinctBits: number;
  most: Column[];
}

/** As many measures as one marker takes. */
class Bank {
  private readonly marker: Marker;
  private readonly any: Column[];
  private readonly anyBits: number;
  private readonly counts: Column[];
  private readonly minutes: Column[];
  private readonly values: Column[];
  private readonly byThing: ByThing[];
  private timeline = new Timeline();
  private marks: Int32Array = new Int32Array();
  /** The different things that a stretch has. */
  private met = new Int32Array();

  constructor(columns: Column[], plan: TallyPlan) {
    const tallying = (wanted: Column["tally"]): Column[] => columns.filter(({ tally }) => tally === wanted);
    this.marker = new Marker(columns, plan);
    this.any = tallying("ANY");
    this.anyBits = bitsOf(this.any);
    this.counts = tallying("COUNT");
    this.minutes = tallying("MINUTES");
    this.values = tallying("VALUE");
    this.byThing = [...groupBy(columns, thingOf)].map(([kind, some]) => {
      const most = some.filter(({ tally }) => tally === "MOST_OF_A_TRACK");
      const distinct = some.filter((column) => !most.includes(column));
      return { things: new Things(kind, plan), distinct, distinctBits: bitsOf(distinct), most };
    });
  }

  open(timeline: Timeline, from: number, to: number): void {
    this.timeline = timeline;
    this.marks = this.marker.mark(timeline, from, to);
    for (const { things } of this.byThing) things.read(timeline, from, to);
    if (to - from >= this.met.length) this.met = new Int32Array(2 * (to - from) + 1);
  }

  tally(from: number, to: number, values: Float64Array, row: number): void {
    const found = this.findAny(from, to);
    for (const { column, bit } of this.any) values[row + column] = +((found & bit) !== 0);
    for (const { column, bit } of this.counts) values[row + column] = this.count(bit, from, to);
    for (const { column, bit } of this.minutes) values[row + column] = this.sumPlayed(bit, from, to) / MINUTE;
    for (const { column, bit } of this.values) values[row + column] = this.sumValues(bit, from, to);
    for (const group of this.byThing) {
      if (group.distinct.length > 0) this.countDistinct(group, from, to, values, row);
      for (const { column, bit } of group.most) values[row + column] = this.most(group.things, bit, from, to);
    }
  }

  /** The marks of the events together, as far as it takes to find one for each measure of the tally `ANY`. */
  private findAny(from: number, to: number): number {
    const { marks, anyBits } = this;
    let found = 0;
    for (let index = from; index < to && (found & anyBits) !== anyBits; index++) found |= marks[index];
    return found;
  }

  // The next loops multiply by a test in place of branching on it, since a filter's outcomes cannot be predicted.

  private count(bit: number, from: number, to: number): number {
    const { marks } = this;
    let count = 0;
    for (let index = from; index < to; index++) count += +((marks[index] & bit) !== 0);
    return count;
  }

  private sumPlayed(bit: number, from: number, to: number): number {
    const { marks, timeline } = this;
    let milliseconds = 0;
    for (let index = from; index < to; index++)
      milliseconds += +((marks[index] & bit) !== 0) * Math.max(0, timeline.msPlayed(index));
    return milliseconds;
  }

  /** A thing's note gathers the marks of its events, so one reading of the events serves every measure. */
  private countDistinct(group: ByThing, from: number, to: number, values: Float64Array, row: number): void {
    const { marks, met } = this;
    const { distinctBits, things } = group;
    const { of, notes } = things;
    let size = 0;
    for (let index = from; index < to; index++) {
      const thing = of[index];
      const mark = marks[index] & distinctBits;
      const note = notes[thing];
      met[size] = thing;
      size += +(note === 0) & +(mark !== 0);
      notes[thing] = note | mark;
    }
    // A missing thing is not counted.
    notes[0] = 0;
    for (const { column, bit } of group.distinct) {
      let count = 0;
      for (let at = 0; at < size; at++) count += +((notes[met[at]] & bit) !== 0);
      values[row + column] = count;
    }
    for (let at = 0; at < size; at++) notes[met[at]] = 0;
  }

  private sumValues(bit: number, from: number, to: number): number {
    const { marks, timeline } = this;
    let sum = 0;
    for (let index = from; timeline.hasValues && index < to; index++)
      if ((marks[index] & bit) !== 0) sum += timeline.value(index) || 0;
    return sum;
  }

  private most({ of, notes }: Things, bit: number, from: number, to: number): number {
    const { marks } = this;
    let most = 0;
    for (let index = from; index < to; index++)
      if ((marks[index] & bit) !== 0) most = Math.max(most, ++notes[of[index]]);
    for (let index = from; index < to; index++) notes[of[index]] = 0;
    return most;
  }
}
