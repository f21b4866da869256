import type { Timeline } from "../../engine/layout/timeline.js";
import { DAY, dayOf, startOfWeek, type Grain } from "../../runtime/calendar.js";
import { firstAtLeast } from "../../runtime/collections/first-at-least.js";
import type { WeeklyValues } from "../weeks/weekly-record.js";
import type { TallyPlan } from "./plan.js";
import { Tallier } from "./tallier.js";

/** A plan for periods starts with two measures of their own: whether there is any signal, and any event on the surface. */
export const PRESENCE_MEASURES = 2;
const HAS_SIGNAL = 0;
const HAS_EVENT = 1;

/**
 * Some measures in each of one user's weeks or days that has an event, oldest first, by their place from 0. A measure
 * is known by its number among those that follow the `PRESENCE_MEASURES`.
 */
export class TalliedPeriods implements WeeklyValues {
  length = 0;
  private readonly tallier: Tallier;
  private first = 0;
  private periods = new Int32Array();
  private values = new Float64Array();

  constructor(
    plan: TallyPlan,
    private readonly grain: Grain = "WEEK",
  ) {
    this.tallier = new Tallier(plan);
  }

  /** Tallies the periods that lie between two times, at which periods begin. Before `first`, it notes only presence. */
  read(timeline: Timeline, start = -Infinity, end = Infinity, first = -Infinity): this {
    this.first = first;
    const [from, to] = [timeline.indexAt(start), timeline.indexAt(end)];
    this.length = 0;
    if (from >= to) return this;
    const most = timeline.weeks * (this.grain === "WEEK" ? 1 : 7);
    if (most > this.periods.length)
      [this.periods, this.values] = [
        new Int32Array(2 * most),
        new Float64Array(2 * most * this.tallier.width),
      ];
    this.tallier.open(timeline, from, to);
    for (let index = from, place = timeline.placeOf(from); index < to; place++) {
      const weekEnd = Math.min(to, timeline.endOfWeek(place));
      if (this.grain === "WEEK") this.add(timeline.weekAt(place), index, weekEnd);
      else this.addDays(timeline, timeline.weekAt(place), index, weekEnd);
      index = weekEnd;
    }
    return this;
  }

  /** The number of the week or of the day. */
  week(place: number): number {
    return this.periods[place];
  }

  total(place: number, measure: number): number {
    return this.values[place * this.tallier.width + PRESENCE_MEASURES + measure];
  }

  hasSignal(place: number): boolean {
    return this.values[place * this.tallier.width + HAS_SIGNAL] > 0;
  }

  /** Whether the period has a signal, or any other event on the surface. */
  isPresent(place: number): boolean {
    return this.hasSignal(place) || this.values[place * this.tallier.width + HAS_EVENT] > 0;
  }

  /** The first with a signal, or with something that the measure counts. */
  firstWeek(measure: number): number | undefined {
    for (let place = 0; place < this.length; place++)
      if (this.hasSignal(place) || this.total(place, measure) !== 0) return this.periods[place];
    return undefined;
  }

  seek(period: number): number {
    return firstAtLeast(this.periods, period, 0, this.length);
  }

  find(period: number): number {
    const place = this.seek(period);
    return place < this.length && this.periods[place] === period ? place : -1;
  }

  private addDays(timeline: Timeline, week: number, from: number, to: number): void {
    const monday = dayOf(startOfWeek(week));
    for (let index = from; index < to;) {
      const first = index;
      const weekday = Math.floor(timeline.intoWeek(first) / DAY);
      while (index < to && timeline.intoWeek(index) < (weekday + 1) * DAY) index++;
      this.add(monday + weekday, first, index);
    }
  }

  private add(period: number, from: number, to: number): void {
    const { tallier, values } = this;
    if (period < this.first) tallier.findAny(from, to, values, this.length * tallier.width);
    else tallier.tally(from, to, values, this.length * tallier.width);
    this.periods[this.length++] = period;
  }
}
