import type { Members } from "./crowd-reducers.js";
import { FEWEST_USERS } from "./rule.js";

/** The distinct users of each of some numbered things, kept only until they are enough. */
export class Crowds {
  private readonly sizes: Uint8Array;
  private readonly users: Int32Array;

  constructor(readonly things: number) {
    this.sizes = new Uint8Array(things);
    this.users = new Int32Array(things * FEWEST_USERS);
  }

  get bytes(): number {
    return this.sizes.byteLength + this.users.byteLength;
  }

  /** At most `FEWEST_USERS`. */
  size(thing: number): number {
    return this.sizes[thing];
  }

  addAll({ things, users }: Members): void {
    for (let index = 0; index < things.length; index++) this.add(things[index], users[index]);
  }

  /** Returns whether the user is new to a crowd that needed more. */
  add(thing: number, user: number): boolean {
    const size = this.sizes[thing];
    if (size === FEWEST_USERS) return false;
    const start = thing * FEWEST_USERS;
    for (let at = start; at < start + size; at++) if (this.users[at] === user) return false;
    this.users[start + this.sizes[thing]++] = user;
    return true;
  }

  /** The distinct users of all these things together, up to `FEWEST_USERS`. */
  sizeOfAll(things: number[]): number {
    if (things.length === 1) return this.size(things[0]);
    const all = new Set<number>();
    for (let index = 0; index < things.length && all.size < FEWEST_USERS; index++) {
      const start = things[index] * FEWEST_USERS;
      for (let at = start; at < start + this.sizes[things[index]]; at++) all.add(this.users[at]);
    }
    return Math.min(all.size, FEWEST_USERS);
  }
}
