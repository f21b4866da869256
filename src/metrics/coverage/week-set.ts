/** A set of week numbers that is quick to ask about in a loop over users. */
export class WeekSet {
  /** The earliest and the latest week. In an empty set, `last` is below `first`. */
  readonly first: number;
  readonly last: number;
  /** For each week from `first` to one past `last`, how many of the set's weeks come before it. */
  private readonly before: Int32Array;

  /** `weeks` are ascending. */
  constructor(readonly weeks: number[]) {
    this.first = weeks.at(0) ?? 0;
    this.last = weeks.at(-1) ?? -1;
    this.before = new Int32Array(this.last - this.first + 2);
    for (const week of weeks) this.before[week - this.first + 1] = 1;
    for (let at = 1; at < this.before.length; at++) this.before[at] += this.before[at - 1];
  }

  has(week: number): boolean {
    const at = week - this.first;
    return at >= 0 && week <= this.last && this.before[at + 1] > this.before[at];
  }

  /** How many of the weeks from `first` to `last`, both included, are in the set. */
  count(first: number, last: number): number {
    const from = Math.max(first, this.first) - this.first;
    const to = Math.min(last, this.last) - this.first + 1;
    return from < to ? this.before[to] - this.before[from] : 0;
  }
}
