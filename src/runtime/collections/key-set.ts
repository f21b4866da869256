/** A set of keys as plain data, which a thread can be sent. */
export type KeyBits = Int32Array;

export function hasKey(bits: KeyBits, key: number): boolean {
  return key >>> 5 < bits.length && (bits[key >>> 5] & (1 << key)) !== 0;
}

/** A set of user or track keys, for tight loops. */
export class KeySet {
  /** Ascending. */
  readonly keys: Int32Array;
  readonly bits: KeyBits;

  /** `keys` must be distinct. */
  constructor(keys: Iterable<number>) {
    this.keys = new Int32Array(keys instanceof Int32Array ? keys : [...keys]).sort();
    this.bits = new Int32Array(((this.keys.at(-1) ?? 0) >>> 5) + 1);
    for (let i = 0; i < this.keys.length; i++) this.bits[this.keys[i] >>> 5] |= 1 << this.keys[i];
  }

  /** The keys that are in every set. Null stands for all keys. */
  static common(...sets: (KeySet | null)[]): KeySet | null {
    return sets.reduce((a, b) => (a && b ? new KeySet(a.keys.filter((key) => b.has(key))) : (a ?? b)), null);
  }

  /** The keys that are in any set. */
  static union(sets: KeySet[]): KeySet {
    const bits = new Int32Array(Math.max(0, ...sets.map((set) => set.bits.length)));
    for (const set of sets) set.bits.forEach((word, at) => (bits[at] |= word));
    return new KeySet(
      new Int32Array(32 * bits.length).map((_, key) => key).filter((key) => hasKey(bits, key)),
    );
  }

  get size(): number {
    return this.keys.length;
  }

  has(key: number): boolean {
    return hasKey(this.bits, key);
  }
}
