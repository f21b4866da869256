/**
 * For each position of many bit strings, the total weight of the strings that have a 1 there. To be quick, it tallies
 * whole bytes by their value, and takes the bytes apart into bits only at the end.
 */
export class BitTally {
  /** For each byte of a string, the weight given to each of its 256 values. */
  private readonly weights: Float64Array;

  constructor(private readonly bits: number) {
    this.weights = new Float64Array(1024 * Math.ceil(bits / 32));
  }

  /** Counts `bits` as the 32 positions from 32 * `word`. None may be set past the tally's length. */
  add(word: number, bits: number, weight: number): void {
    const { weights } = this;
    const first = 1024 * word;
    weights[first + (bits & 255)] += weight;
    if (bits >>> 8 === 0) return;
    weights[first + 256 + ((bits >> 8) & 255)] += weight;
    weights[first + 512 + ((bits >> 16) & 255)] += weight;
    weights[first + 768 + (bits >>> 24)] += weight;
  }

  /**
   * The total at each position. It uses up the tally, so call it once.
   *
   * A byte's top bit is set in the upper half of its 256 values, so their weights are summed. The upper half is then
   * added onto the lower, which leaves a tally of the remaining seven bits, and so on down.
   */
  totals(): Float64Array {
    const { weights } = this;
    const totals = new Float64Array(8 * Math.ceil(this.bits / 8));
    for (let position = totals.length - 1; position >= 0; position--) {
      const first = 256 * (position >> 3);
      const half = 1 << (position & 7);
      let total = 0;
      for (let at = first; at < first + half; at++) {
        total += weights[at + half];
        weights[at] += weights[at + half];
      }
      totals[position] = total;
    }
    return totals.subarray(0, this.bits);
  }
}
