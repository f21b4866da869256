/** A slot has two words for a prediction, and two for its fingerprint. */
const SLOT_WORDS = 4;
const SLOT_BYTES = SLOT_WORDS * Int32Array.BYTES_PER_ELEMENT;
const FEWEST_SLOTS = 2 ** 12;

/** A prediction is in one of this many slots from its own on. When they are all taken, it replaces the first. */
const PROBES = 64;

const PREDICTION = new Float64Array(1);
const WORDS_OF_PREDICTION = new Int32Array(PREDICTION.buffer);

/** The size of a table with room for so many predictions, or else of the largest that takes at most `mostBytes`. */
export function bytesOfTable(predictions: number, mostBytes: number): number {
  const bits = Math.min(Math.ceil(Math.log2(predictions)), Math.floor(Math.log2(mostBytes / SLOT_BYTES)));
  return SLOT_BYTES * Math.max(FEWEST_SLOTS, 2 ** bits);
}

/**
 * Predictions by the fingerprint of their inputs, in a hash table that all threads share without a lock. A slot holds
 * the fingerprint XORed with the prediction, so one that two threads wrote at once matches neither (Hyatt and Mann, 2002).
 */
export class PredictionTable {
  private readonly words: Int32Array;

  constructor(memory: SharedArrayBuffer) {
    this.words = new Int32Array(memory);
  }

  /** NaN if there is none. `fingerprint` is a whole number above 0. */
  get(fingerprint: number): number {
    const { words } = this;
    const [low, high] = [fingerprint | 0, (fingerprint / 2 ** 32) | 0];
    for (let probe = 0; probe < PROBES; probe++) {
      const at = this.slotAt(low + probe);
      const first = (WORDS_OF_PREDICTION[0] = words[at]);
      const second = (WORDS_OF_PREDICTION[1] = words[at + 1]);
      if ((words[at + 2] ^ first) === low && (words[at + 3] ^ second) === high) return PREDICTION[0];
      if (words[at + 3] === 0) break;
    }
    return NaN;
  }

  add(fingerprint: number, prediction: number): void {
    const { words } = this;
    const [low, high] = [fingerprint | 0, (fingerprint / 2 ** 32) | 0];
    let probe = 0;
    while (probe < PROBES && words[this.slotAt(low + probe) + 3] !== 0) probe++;
    const at = this.slotAt(low + (probe % PROBES));
    PREDICTION[0] = prediction;
    words[at] = WORDS_OF_PREDICTION[0];
    words[at + 1] = WORDS_OF_PREDICTION[1];
    words[at + 2] = WORDS_OF_PREDICTION[0] ^ low;
    words[at + 3] = WORDS_OF_PREDICTION[1] ^ high;
  }

  private slotAt(hash: number): number {
    return (hash * SLOT_WORDS) & (this.words.length - 1);
  }
}
