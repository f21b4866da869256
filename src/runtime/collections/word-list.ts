/** A growing array of 32-bit integers. */
export class WordList {
  words: Int32Array;
  length = 0;

  constructor(capacity = 16) {
    this.words = new Int32Array(capacity);
  }

  push(word: number): void {
    const at = this.extend(1);
    this.words[at] = word;
  }

  append(words: ArrayLike<number>): void {
    const at = this.extend(words.length);
    this.words.set(words, at);
  }

  /** Adds `count` zeros for the caller to fill, and returns where they start. It may replace `words`. */
  extend(count: number): number {
    this.length += count;
    if (this.length > this.words.length) this.grow();
    return this.length - count;
  }

  /** A view of the words so far. */
  view(): Int32Array {
    return this.words.subarray(0, this.length);
  }

  clear(): this {
    this.words.fill(0, 0, this.length);
    this.length = 0;
    return this;
  }

  private grow(): void {
    const grown = new Int32Array(2 * this.length);
    grown.set(this.words);
    this.words = grown;
  }
}
