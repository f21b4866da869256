/** Added to each listen's age, so that one sitting of repeats does not outweigh weeks of listening. */
const CUSHION_HOURS = 24;

/** Listens that span at most this share of their age count as being at their mean time. The error is under 0.01%. */
const CLOSE = 0.03;

/** What one listen adds to familiarity, `hours` later. */
export function trace(hours: number): number {
  return 1 / Math.sqrt(hours + CUSHION_HOURS);
}

/**
 * B, the sum of the traces of a history's listens (Sguerra, Tran and Hennequin, 2023). Summing every trace at
 * every play would take quadratic time, so runs of old listens are taken together.
 */
export class Familiarity {
  private readonly times: number[] = [];
  /** `sums[n]` is the total of the first n times. */
  private readonly sums = [0];

  get listens(): number {
    return this.times.length;
  }

  /** Times are in hours, and never fall. */
  add(time: number): void {
    this.sums.push(this.sums[this.times.length] + time);
    this.times.push(time);
  }

  at(time: number): number {
    return this.sum(time, 0, this.times.length);
  }

  /** Halves a run of listens until it is short enough to sum, or close enough together to count as one time. */
  private sum(time: number, from: number, to: number): number {
    const { times, sums } = this;
    if (to - from <= 8) {
      let total = 0;
      for (let listen = from; listen < to; listen++) total += trace(time - times[listen]);
      return total;
    }
    if (times[to - 1] - times[from] <= CLOSE * (time - times[to - 1] + CUSHION_HOURS))
      return (to - from) * trace(time - (sums[to] - sums[from]) / (to - from));
    const middle = (from + to) >>> 1;
    return this.sum(time, from, middle) + this.sum(time, middle, to);
  }
}
