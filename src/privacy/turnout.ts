import type { UserBlocks } from "./user-blocks.js";

/** Only whether there are enough matters, so a count can stop at what a byte holds. */
const MOST_COUNTED = 255;

/** By block, the users who have a part in one figure, such as one week of a trend. */
export class Turnout {
  private readonly hasPart: Uint8Array;
  private readonly counts: Uint8Array;

  constructor(private readonly blocks: UserBlocks) {
    this.hasPart = new Uint8Array(blocks.count);
    this.counts = new Uint8Array(blocks.count);
  }

  /** A user who does not contribute is only counted, as an idle one is in a mean. A user contributes once. */
  add(user: number, contributes: boolean): void {
    const block = this.blocks.blockOf[user];
    this.hasPart[block] = 1;
    if (contributes && this.counts[block] < MOST_COUNTED) this.counts[block]++;
  }

  /** The blocks that have a part. */
  present(): number[] {
    return [...this.hasPart.keys()].filter((block) => this.hasPart[block]);
  }

  contributors(block: number): number {
    return this.counts[block];
  }
}
