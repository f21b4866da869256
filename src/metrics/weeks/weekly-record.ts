import type { WeekTotals } from "../../engine/layout/week-totals.js";
import type { WeekSet } from "../coverage/week-set.js";

/** Week numbers, both included. Empty if `last` is below `first`. */
export interface WeekSpan {
  first: number;
  last: number;
}

/** A surface as a reducer takes it: its key, and the complete weeks in ascending order. */
export interface SurfaceQuestion {
  surface: number;
  complete: number[];
}

export interface Baseline {
  mean: number;
  standardDeviation: number;
  weeks: number;
}

/** Some measures in each of one user's weeks that are not idle, oldest first, by their place from 0. */
export interface WeeklyValues {
  readonly length: number;
  week: (place: number) => number;
  total: (place: number, measure: number) => number;
  /** The week before which no baseline of a measure reaches. */
  firstWeek: (measure: number) => number | undefined;
  /** The place of the first week from this one on, or `length`. */
  seek: (week: number) => number;
  /** The week's place, or -1 if it is idle. */
  find: (week: number) => number;
}

/** Later than any week. Unlike Infinity it is a small integer, which keeps the loops over weeks in integers. */
const NEVER = 1 << 24;

export const BASELINE_WEEKS = 8;
const FEWEST_BASELINE_WEEKS = 2;

/**
 * One user's weeks on one surface, together with the log's complete weeks. A week in which they have no signal is
 * idle, and all its totals are 0.
 */
export class WeeklyRecord<Totals extends WeeklyValues = WeekTotals> {
  constructor(
    readonly complete: WeekSet,
    /** A reducer replaces it for each user. */
    public totals: Totals,
  ) {}

  /** The weeks that are not idle, oldest first. */
  weeks(): number[] {
    return Array.from({ length: this.totals.length }, (_, place) => this.totals.week(place));
  }

  isComplete(week: number): boolean {
    return this.complete.has(week);
  }

  total(week: number, measure: number): number {
    const place = this.totals.find(week);
    return place < 0 ? 0 : this.totals.total(place, measure);
  }

  /** The most that one track has of a measure in the week. */
  highest(this: WeeklyRecord, week: number, measure: number): number {
    const place = this.totals.find(week);
    return place < 0 ? 0 : this.totals.highest(place, measure);
  }

  /** The eight weeks before, but none before the user's first. The complete ones among them make the baseline. */
  private baselineSpan(week: number, measure: number): WeekSpan {
    const firstWeek = this.totals.firstWeek(measure) ?? NEVER;
    return { first: Math.max(week - BASELINE_WEEKS, firstWeek), last: week - 1 };
  }

  /** The user's usual value of a measure as of this week. Null if it would rest on fewer than two weeks. */
  baseline(week: number, measure: number): Baseline | null {
    const { totals, complete } = this;
    const { first, last } = this.baselineSpan(week, measure);
    const weeks = complete.count(first, last);
    if (weeks < FEWEST_BASELINE_WEEKS) return null;
    const hasGaps = weeks <= last - first;
    let sum = 0;
    let squares = 0;
    for (let place = totals.seek(first); place < totals.length && totals.week(place) <= last; place++) {
      if (hasGaps && !complete.has(totals.week(place))) continue;
      const count = totals.total(place, measure);
      sum += count;
      squares += count * count;
    }
    // Rounding can take the variance of equal fractions below 0.
    const variance = Math.max(0, weeks * squares - sum * sum) / (weeks * (weeks - 1));
    return { mean: sum / weeks, standardDeviation: Math.sqrt(variance), weeks };
  }

  /**
   * A week's zScore, or the mean zScore of the complete weeks up to `last`. NaN without a complete week or a
   * baseline. The deviation is taken as at least 1, since below that a single event would look like a surge.
   */
  zScore(week: number, measure: number, baseline: Baseline | null, last = week): number {
    if (baseline === null) return NaN;
    const { totals, complete } = this;
    let sum = 0;
    for (let place = totals.seek(week); place < totals.length && totals.week(place) <= last; place++)
      if (complete.has(totals.week(place))) sum += totals.total(place, measure);
    return (sum / complete.count(week, last) - baseline.mean) / Math.max(baseline.standardDeviation, 1);
  }
}
