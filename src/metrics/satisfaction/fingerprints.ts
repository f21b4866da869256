import { MEASURES } from "../../store/events/signals.js";
import type { WeeklyRecord } from "../weeks/weekly-record.js";

/** Odd multipliers with well-spread bits, from MurmurHash3's finaliser. */
const LOW = 0x85ebca6b | 0;
const HIGH = 0xc2b2ae35 | 0;

function mix(hash: number, word: number, multiplier: number): number {
  const product = Math.imul(hash ^ word, multiplier);
  return product ^ (product >>> 15);
}

/** Hashes of all that a week's features depend on: its totals, and its baseline's weeks and their number. */
export class Fingerprints {
  private user = 0;
  /** For the last user seen, in two independent halves: the XOR of the hashes of the complete weeks among its first n. */
  private readonly low = [0];
  private readonly high = [0];

  /** A whole number from 1 to 2^53. */
  of(record: WeeklyRecord, week: number, baselineWeek: number): number {
    if (record.totals.user !== this.user) this.hashWeeks(record);
    const { first, last } = record.baselineSpan(baselineWeek);
    const weeks = record.complete.count(first, last);
    const before = (limit: number): number => record.totals.seek(limit);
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

  private hashWeeks(record: WeeklyRecord): void {
    const { totals } = record;
    this.user = totals.user;
    for (let place = 0; place < totals.length; place++) {
      const isComplete = record.isComplete(totals.week(place));
      let low = mix(HIGH, totals.week(place), LOW);
      let high = mix(LOW, totals.week(place), HIGH);
      for (let measure = 0; measure < MEASURES; measure++) {
        low = mix(mix(low, totals.total(place, measure), LOW), totals.highest(place, measure), LOW);
        high = mix(mix(high, totals.total(place, measure), HIGH), totals.highest(place, measure), HIGH);
      }
      this.low[place + 1] = this.low[place] ^ (isComplete ? mix(low, 0, HIGH) : 0);
      this.high[place + 1] = this.high[place] ^ (isComplete ? mix(high, 0, LOW) : 0);
    }
  }
}
