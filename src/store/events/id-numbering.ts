import { randomInt } from "node:crypto";

/** A slot is an id's hash and its number plus 1, which is 0 while the slot is free. */
const WORDS = 2;
const FIRST_SLOTS = 8;

/** The seed is random, or a sender could choose ids that all share a slot. */
const SEED = randomInt(2 ** 30);

/**
 * Numbers distinct ids from 0, in order of appearance. It is an open-addressed table, as a `Map` takes twice as long
 * to find a text that was just cut from a file.
 */
export class IdNumbering {
  readonly ids: string[] = [];
  private words = new Int32Array(WORDS * FIRST_SLOTS);

  /** The `fixed` ids come first. Their numbers are also their keys, in every store. */
  constructor(readonly fixed: readonly string[] = []) {
    for (const id of fixed) this.numberOf(id);
  }

  find(id: string): number | undefined {
    const found = this.words[this.slotOf(id, hashOf(id)) + 1];
    return found === 0 ? undefined : found - 1;
  }

  numberOf(id: string): number {
    const { ids, words } = this;
    const hash = hashOf(id);
    const slot = this.slotOf(id, hash);
    if (words[slot + 1] > 0) return words[slot + 1] - 1;
    words[slot] = hash;
    words[slot + 1] = ids.push(copyOf(id));
    if (2 * WORDS * ids.length > words.length) this.grow();
    return ids.length - 1;
  }

  /** The slot that has this id, or else the free one in which it belongs. */
  private slotOf(id: string, hash: number): number {
    const { ids, words } = this;
    const mask = words.length - 1;
    let slot = (WORDS * hash) & mask;
    while (words[slot + 1] > 0 && (words[slot] !== hash || ids[words[slot + 1] - 1] !== id))
      slot = (slot + WORDS) & mask;
    return slot;
  }

  private grow(): void {
    const old = this.words;
    this.words = new Int32Array(2 * old.length);
    for (let from = 0; from < old.length; from += WORDS) {
      if (old[from + 1] === 0) continue;
      const slot = this.slotOf(this.ids[old[from + 1] - 1], old[from]);
      this.words[slot] = old[from];
      this.words[slot + 1] = old[from + 1];
    }
  }
}

function hashOf(id: string): number {
  let hash = SEED;
  for (let at = 0; at < id.length; at++) {
    hash = Math.imul(hash ^ id.charCodeAt(at), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash;
}

/** V8 copies a substring that is shorter than this. A longer one keeps the whole text that it was cut from in memory. */
const SHORTEST_SLICE = 13;

function copyOf(id: string): string {
  return id.length < SHORTEST_SLICE ? id : Buffer.from(id).toString();
}
