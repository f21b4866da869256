import { KeySet } from "../../runtime/collections/key-set.js";
import type { ObservedPart } from "./observed-part.js";

/** Users whose behaviour is measured from their own assignment up to a common end. The lists run in step. */
export class ObservedUsers {
  readonly users: KeySet;
  private readonly positions: Int32Array;

  constructor(
    /** Ascending. */
    users: Int32Array,
    /** Milliseconds since 1970; NaN for a user who has outcomes only. */
    readonly assignedAt: Float64Array,
    /** Infinity for no end. */
    readonly endsAt: number,
  ) {
    this.users = new KeySet(users);
    this.positions = new Int32Array((users.at(-1) ?? 0) + 1);
    for (let position = 0; position < users.length; position++) this.positions[users[position]] = position;
  }

  get size(): number {
    return this.users.size;
  }

  /** All of it, as a reducer takes it. */
  get part(): ObservedPart {
    return { users: this.users.keys, assignedAt: this.assignedAt, endsAt: this.endsAt };
  }

  /** Infinity if no user has a time. */
  get firstAssignedAt(): number {
    return this.assignedAt.reduce((least, time) => (time < least ? time : least), Infinity);
  }

  /** Of a user who is in the cohort. */
  positionOf(user: number): number {
    return this.positions[user];
  }
}
