import { TOTALS } from "../../store/rollups/user-weeks.js";
import type { WeekSet } from "../coverage/week-set.js";

/** Week numbers, both included. Empty if `last` is below `first`. */
export interface WeekSpan {
  first: number;
  last: number;
}

export interface Baseline {
  mean: number;
  standardDeviation: number;
  weeks: number;
}

/** Later than any week. Unlike Infinity it is a small integer, which keeps the loops over weeks in integers. */
const NEVER = 1 << 24;

export const BASELINE_WEEKS = 8;
const FEWEST_BASELINE_WEEKS = 2;

/** Someone is in a surface's audience for 28 days after using it. */
export const AUDIENCE_WEEKS = 4;

/** One user's weeks on one surface. A week that they lack is idle, and all its totals are 0. */
export class Timeline {
  /** `NEVER` for a user with no week. */
  readonly firstWeek: number;

  /** The weeks are `words[start]` up to `words[end]`, laid out as `TOTALS`. */
  constructor(
    readonly complete: WeekSet,
    readonly words: Int32Array = new Int32Array(),
    readonly start = 0,
    readonly end = 0,
  ) {
    this.firstWeek = start < end ? words[start + TOTALS.week] : NEVER;
  }

  /** The weeks that are not idle, oldest first. */
  weeks(): number[] {
    const weeks: number[] = [];
    for (let at = this.start; at < this.end; at += TOTALS.size) weeks.push(this.words[at + TOTALS.week]);
    return weeks;
  }

  isComplete(week: number): boolean {
    return this.complete.has(week);
  }

  /** Where the week's totals start in `words`, or -1 if it is idle. */
  find(week: number): number {
    const at = this.seek(week);
    return at < this.end && this.words[at + TOTALS.week] === week ? at : -1;
  }

  /** One of the week's totals, by its offset in `TOTALS`. */
  total(week: number, offset: number): number {
    const at = this.find(week);
    return at < 0 ? 0 : this.words[at + offset];
  }

  /** Whether any of the weeks from `first` to `last` is not idle. */
  isActiveWithin(first: number, last: number): boolean {
    return this.seek(first) < this.seek(last + 1);
  }

  /** The eight weeks before, but none before the user's first. The complete ones among them make the baseline. */
  baselineSpan(week: number): WeekSpan {
    return { first: Math.max(week - BASELINE_WEEKS, this.firstWeek), last: week - 1 };
  }

  /** The user's usual count of a signal as of this week. Null under two weeks. */
  baseline(week: number, signal: number): Baseline | null {
    const { words, end, complete } = this;
    const { first, last } = this.baselineSpan(week);
    const weeks = complete.count(first, last);
    if (weeks < FEWEST_BASELINE_WEEKS) return null;
    const hasGaps = weeks <= last - first;
    let sum = 0;
    let squares = 0;
    for (let at = this.seek(first); at < end && words[at + TOTALS.week] <= last; at += TOTALS.size) {
      if (hasGaps && !complete.has(words[at + TOTALS.week])) continue;
      const count = words[at + TOTALS.counts + signal];
      sum += count;
      squares += count * count;
    }
    const variance = (weeks * squares - sum * sum) / (weeks * (weeks - 1));
    return { mean: sum / weeks, standardDeviation: Math.sqrt(variance), weeks };
  }

  /** The mean of one total over those of the weeks `first..last` that are `counted`, idle or not. NaN if none is. */
  mean(first: number, last: number, offset: number, counted: WeekSet): number {
    const { words, end } = this;
    let sum = 0;
    for (let at = this.seek(first); at < end && words[at + TOTALS.week] <= last; at += TOTALS.size)
      if (counted.has(words[at + TOTALS.week])) sum += words[at + offset];
    return sum / counted.count(first, last);
  }

  /**
   * A week's zScore, or the mean over the complete weeks up to `last`. NaN without a complete week or a baseline.
   * Under a deviation of 1, one event would look like a surge.
   */
  zScore(week: number, signal: number, baseline: Baseline | null, last = week): number {
    if (baseline === null) return NaN;
    const mean = this.mean(week, last, TOTALS.counts + signal, this.complete);
    return (mean - baseline.mean) / Math.max(baseline.standardDeviation, 1);
  }

  /** Where the first week from `week` on starts in `words`, or `end`. */
  seek(week: number): number {
    const { words, start, end } = this;
    if (start === end || week <= words[start + TOTALS.week]) return start;
    // From where it would be if no week were idle, back a step for each that is.
    let at = Math.min(start + (week - words[start + TOTALS.week]) * TOTALS.size, end) | 0;
    while (words[at - TOTALS.size + TOTALS.week] >= week) at -= TOTALS.size;
    return at;
  }
}
