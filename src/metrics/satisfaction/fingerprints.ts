import { TOTALS } from "../../store/rollups/user-weeks.js";
import type { Timeline } from "../weeks/timeline.js";

/** Odd multipliers with well-spread bits, from MurmurHash3's finaliser. */
const LOW = 0x85ebca6b | 0;
const HIGH = 0xc2b2ae35 | 0;

function mix(hash: number, word: number, multiplier: number): number {
  const product = Math.imul(hash ^ word, multiplier);
  return product ^ (product >>> 15);
}

/** Hashes of all that a week's features depend on: its totals, and its baseline's weeks and their number. */
export class Fingerprints {
  private timeline: Timeline | undefined;
  /** For the last timeline seen, in two independent halves: the XOR of the hashes of the complete weeks among its first n. */
  private readonly low = [0];
  private readonly high = [0];

  /** A whole number from 1 to 2^53. */
  of(timeline: Timeline, week: number, baselineWeek: number): number {
    if (timeline !== this.timeline) this.hashWeeks(timeline);
    const { first, last } = timeline.baselineSpan(baselineWeek);
    const weeks = timeline.complete.count(first, last);
    const before = (limit: number): number => (timeline.seek(limit) - timeline.start) / TOTALS.size;
    const own = before(week);
    const next = before(week + 1);
    const from = before(first);
    const to = weeks > 0 ? before(last + 1) : from;
    const { low, high } = this;
    const lowHalf = mix(mix(mix(LOW, weeks, LOW), low[own] ^ low[next], LOW), low[from] ^ low[to], LOW);
    const highHalf = mix(
      mix(mix(HIGH, weeks, HIGH), high[own] ^ high[next], HIGH),
      high[from] ^ high[to],
      HIGH,
    );
    return (highHalf >>> 11) * 2 ** 32 + (lowHalf >>> 0) + 1;
  }

  private hashWeeks(timeline: Timeline): void {
    const { words, start, end } = timeline;
    this.timeline = timeline;
    for (let at = start, weeks = 0; at < end; weeks++) {
      const isComplete = timeline.isComplete(words[at + TOTALS.week]);
      let low = HIGH;
      let high = LOW;
      for (const stop = at + TOTALS.size; at < stop; at++) {
        low = mix(low, words[at], LOW);
        high = mix(high, words[at], HIGH);
      }
      this.low[weeks + 1] = this.low[weeks] ^ (isComplete ? mix(low, 0, HIGH) : 0);
      this.high[weeks + 1] = this.high[weeks] ^ (isComplete ? mix(high, 0, LOW) : 0);
    }
  }
}
