/** The table has one chain for this many words of its memory. */
const WORDS_A_CHAIN = 64;

/** An entry starts with the address of the next in its chain and the number of its inputs. Inputs and slots follow. */
const ENTRY_HEADER = 2;

/** The memory of an empty table, of at least 64 KB. At most 2 GB keeps every address within 32 bits. */
export function newTable(bytes: number): SharedArrayBuffer {
  return new SharedArrayBuffer(8 * Math.floor(Math.min(Math.max(bytes, 2 ** 16), 2 ** 31) / 8));
}

/**
 * Slots for predictions, kept beside a copy of their inputs in memory that all threads share. Without them, the trend
 * of predicted satisfaction takes about ten times as long (the benchmark's section `weeks`).
 *
 * Word 0 counts the words that entries have taken. Then come the address of each chain's newest entry, and the entries.
 * No lock is needed: an entry is linked only after its inputs are written, they never change, and threads that fill
 * the same slot write the same number.
 */
export class PredictionTable {
  private readonly words: Int32Array;
  private readonly floats: Float64Array;
  private readonly chains: number;

  constructor(memory: SharedArrayBuffer) {
    this.words = new Int32Array(memory);
    this.floats = new Float64Array(memory);
    this.chains = Math.floor(this.words.length / WORDS_A_CHAIN);
  }

  get isFull(): boolean {
    return 1 + this.chains + Atomics.load(this.words, 0) > this.words.length;
  }

  /**
   * The `count` slots that belong to exactly these inputs, which are 32-bit integers. A slot holds 0 until it is
   * filled. `user` only chooses the chain to search. A full table gives slots that it does not keep.
   */
  slotsOf(user: number, inputs: number[], count: number): Float64Array {
    const chain = 1 + (user % this.chains);
    let entry = Atomics.load(this.words, chain);
    while (entry > 0 && !this.holds(entry, inputs)) entry = this.words[entry];
    entry ||= this.add(chain, inputs, count);
    if (entry === 0) return new Float64Array(count);
    const firstSlot = Math.ceil((entry + ENTRY_HEADER + inputs.length) / 2);
    return this.floats.subarray(firstSlot, firstSlot + count);
  }

  private holds(entry: number, inputs: number[]): boolean {
    const { words } = this;
    return (
      words[entry + 1] === inputs.length &&
      inputs.every((input, i) => words[entry + ENTRY_HEADER + i] === input)
    );
  }

  /** The new entry's address, or 0 if there is no room. */
  private add(chain: number, inputs: number[], count: number): number {
    if (this.isFull) return 0;
    // A slot takes two words, and one more may be needed to align the first.
    const size = ENTRY_HEADER + inputs.length + 2 * count + 1;
    const entry = 1 + this.chains + Atomics.add(this.words, 0, size);
    if (entry + size > this.words.length) return 0;
    this.words.set([Atomics.load(this.words, chain), inputs.length, ...inputs], entry);
    Atomics.store(this.words, chain, entry);
    return entry;
  }
}
