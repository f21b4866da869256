import { PairNumbering } from "./pair-numbering.js";

/** The distinct pairs, and how many there are of each. The columns run in step. */
export interface CountedPairs {
  firsts: Int32Array;
  seconds: Int32Array;
  counts: Int32Array;
}

/** Counts pairs of 32-bit integers. */
export class PairCounts {
  private readonly pairs = new PairNumbering();
  private counts = new Int32Array(64);

  add(first: number, second: number, count: number): void {
    const number = this.pairs.numberOf(first, second);
    if (number === this.counts.length) {
      const grown = new Int32Array(2 * number);
      grown.set(this.counts);
      this.counts = grown;
    }
    this.counts[number] += count;
  }

  end(): CountedPairs {
    const { firsts, seconds, size } = this.pairs;
    return {
      firsts: firsts.slice(0, size),
      seconds: seconds.slice(0, size),
      counts: this.counts.slice(0, size),
    };
  }
}
