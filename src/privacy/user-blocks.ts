import { KeySet } from "../runtime/collections/key-set.js";
import { Conditions, keysWhere } from "../store/catalog/filters.js";
import type { Reader } from "../store/db/reader.js";
import { blur, blurCells, UNKNOWN, type Trait } from "./blur.js";
import { readTraits } from "./user-traits.js";

/**
 * Divides all users into blocks of `FEWEST_USERS` or more, whose members no public key can tell apart. Every key
 * has the same blocks, since otherwise one key's answers could be subtracted from another's.
 */
export class UserBlocks {
  readonly count: number;
  /** By user key. */
  readonly blockOf: Int32Array;
  /** By name, with a value for each block. */
  private readonly traits = new Map<string, Trait>();

  /** `traits` have a value for each user key. */
  constructor(
    private readonly users: Int32Array,
    traits: Map<string, Trait>,
  ) {
    const cells = blur([...users], [...traits.values()], () => 1);
    this.count = cells.length;
    this.blockOf = new Int32Array((users.at(-1) ?? 0) + 1);
    cells.forEach((cell, block) => cell.forEach((user) => (this.blockOf[user] = block)));
    for (const [name, { values, together }] of traits)
      this.traits.set(name, { values: Int32Array.from(cells, ([user]) => values[user]), together });
  }

  get bytes(): number {
    return 8 * this.blockOf.length + 4 * this.count * this.traits.size;
  }

  hasTrait(name: string): boolean {
    return this.traits.has(name);
  }

  /**
   * The users who may be selected by all these traits. With a turnout, the traits are blurred further, so that
   * each cell also has enough users who contribute to that figure. With the turnouts of the `parts` that the figure
   * is the sum of, such as a week's days, whole cells are blurred again until they have enough in every part.
   */
  usersShowing(names: string[], turnout?: Turnout, parts: Turnout[] = []): KeySet {
    const traits = [...this.traits].map(([name, trait]) => ({
      ...trait,
      name,
      values: trait.values.slice(),
    }));
    if (turnout) {
      const cells = blur(turnout.present(), traits, (block) => turnout.contributors(block));
      blurCells(
        cells,
        traits,
        parts.map((part) => (block) => part.contributors(block)),
      );
    }
    const named = traits.filter(({ name }) => names.includes(name));
    const isShown = new Uint8Array(this.count).map((_, block) =>
      Number(named.every(({ values }) => values[block] !== UNKNOWN)),
    );
    return new KeySet(this.users.filter((user) => isShown[this.blockOf[user]] === 1));
  }
}

export async function readUserBlocks(reader: Reader): Promise<UserBlocks> {
  const load = async (): Promise<UserBlocks> => {
    const users = (await keysWhere(reader, "users", new Conditions())).sort();
    return new UserBlocks(users, await readTraits(reader, (users.at(-1) ?? 0) + 1));
  };
  return reader.memory.remember("user blocks", (await reader.state()).version, load, ({ bytes }) => bytes);
}

/** Only whether there are enough matters, so a count can stop at what a byte holds. */
const MOST_COUNTED = 255;

/** By block, the users who have a part in one figure, such as one week of a trend. */
export class Turnout {
  /** The contributors of all blocks. */
  total = 0;
  private readonly hasPart: Uint8Array;
  private readonly counts: Uint8Array;

  constructor(private readonly blocks: UserBlocks) {
    this.hasPart = new Uint8Array(blocks.count);
    this.counts = new Uint8Array(blocks.count);
  }

  /** An idle user is in a mean but does not contribute to it. Add each contributing user only once. */
  add(user: number, contributes: boolean): void {
    const block = this.blocks.blockOf[user];
    this.hasPart[block] = 1;
    if (contributes) this.total++;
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
