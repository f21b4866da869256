/**
 * Seeded random numbers, from Doty-Humphrey's small fast counting generator (sfc32, in PractRand). A library would
 * give other numbers for the same seed, and so change the fits, holdouts and A/A splits that users repeat with one.
 */
export class Random {
  private readonly state: Int32Array;

  /** Generators with the same seed and different streams are independent. */
  constructor(seed: number, stream = 0) {
    this.state = Int32Array.of(0x9e3779b9, seed, stream, 1);
    for (let warmUp = 0; warmUp < 15; warmUp++) this.uniform();
  }

  /** In [0, 1). */
  uniform(): number {
    const s = this.state;
    const output = (s[0] + s[1] + s[3]++) | 0;
    s[0] = s[1] ^ (s[1] >>> 9);
    s[1] = s[2] + (s[2] << 3);
    s[2] = ((s[2] << 21) | (s[2] >>> 11)) + output;
    return (output >>> 0) / 2 ** 32;
  }

  /** A whole number in [0, bound). */
  below(bound: number): number {
    return Math.floor(this.uniform() * bound);
  }

  chance(probability: number): boolean {
    return this.uniform() < probability;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  /** An index, drawn in proportion to its weight. */
  weighted(weights: ArrayLike<number>): number {
    let total = 0;
    for (let i = 0; i < weights.length; i++) total += weights[i];
    let rest = this.uniform() * total;
    for (let i = 0; i < weights.length; i++) if ((rest -= weights[i]) < 0) return i;
    return weights.length - 1;
  }

  exponential(mean = 1): number {
    return -mean * Math.log(1 - this.uniform());
  }

  /** Box and Muller (1958). */
  normal(mean = 0, deviation = 1): number {
    return mean + deviation * Math.sqrt(this.exponential(2)) * Math.cos(2 * Math.PI * this.uniform());
  }

  /** Counts the arrivals of a Poisson process in `mean` units of time, so it takes longer for a larger mean. */
  poisson(mean: number): number {
    let count = 0;
    for (let time = this.exponential(); time < mean; time += this.exponential()) count++;
    return count;
  }

  /** Fisher and Yates, in place. */
  shuffle<T extends { length: number; [index: number]: unknown }>(items: T): T {
    for (let i = items.length - 1; i > 0; i--) {
      const j = this.below(i + 1);
      [items[i], items[j]] = [items[j], items[i]];
    }
    return items;
  }
}
