/** A slot is the two halves of a hash and a count, which is 0 while the slot is free. */
const WORDS = 3;
const FIRST_SLOTS = 1024;

/**
 * Counts how often each list of texts has come, by a 64-bit hash in an open-addressed table. A `Map` of the texts
 * themselves would take three times as long to read a log, and ten times the memory.
 */
export class RepeatCounter {
  private words = new Int32Array(WORDS * FIRST_SLOTS);
  private used = 0;

  /** Counts `texts`, and returns how often they came before. */
  add(texts: string[]): number {
    let [low, high] = [1, 2];
    for (const text of texts) {
      // One step past the end mixes in the length, which tells "ab", "c" from "a", "bc".
      for (let at = 0; at <= text.length; at++) {
        const code = at < text.length ? text.charCodeAt(at) : ~at;
        low = Math.imul(low ^ code, 0x9e3779b1);
        low ^= low >>> 15;
        high = Math.imul(high ^ code, 0x85ebca6b);
        high ^= high >>> 13;
      }
    }
    // The table is kept at most three quarters full.
    if (4 * WORDS * this.used > 3 * this.words.length) this.grow();
    const slot = this.claim(low, high);
    if (this.words[slot + 2] === 0) this.used++;
    return this.words[slot + 2]++;
  }

  /** The slot that has this hash, or else a free one, which is given it. */
  private claim(low: number, high: number): number {
    const { words } = this;
    let slot = WORDS * (low & (words.length / WORDS - 1));
    while (words[slot + 2] > 0 && (words[slot] !== low || words[slot + 1] !== high))
      slot = (slot + WORDS) % words.length;
    words[slot] = low;
    words[slot + 1] = high;
    return slot;
  }

  private grow(): void {
    const old = this.words;
    this.words = new Int32Array(2 * old.length);
    for (let slot = 0; slot < old.length; slot += WORDS)
      if (old[slot + 2] > 0) this.words[this.claim(old[slot], old[slot + 1]) + 2] = old[slot + 2];
  }
}
