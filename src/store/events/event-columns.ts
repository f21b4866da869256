import type { Property } from "./event.js";

/** An event's properties, in order of their names' keys. */
type PropertySet = readonly Property[];

/** One user's events, a column for each field. Only the first `length` places hold events. */
export class EventColumns {
  length = 0;
  /** Milliseconds since 1970. */
  at = new Float64Array(0);
  /** Or `NO_TRACK`. */
  track = new Int32Array(0);
  /** The key of the event's name. The five known names have their positions in `KNOWN_NAMES`, from `PLAY` on. */
  name = new Int32Array(0);
  /** Or `NO_CONTEXT`. */
  context = new Int32Array(0);
  /** Or `NOT_GIVEN`. */
  msPlayed = new Int32Array(0);
  /** 1 for a listen, by its flag or else by its duration. 0 for a skip, and for any event but a play. */
  isListen = new Int32Array(0);
  /** NaN for none. */
  value = new Float64Array(0);
  /** A position in `propertySets`. Equal sets have one position, and the empty one has 0. */
  properties = new Int32Array(0);
  readonly propertySets: PropertySet[] = [[]];
  private readonly positionsOfSets = new Map<string, number>([["", 0]]);

  /** Forgets the events, and makes room for this many. The property sets keep their positions. */
  reset(capacity: number): void {
    this.length = 0;
    if (capacity <= this.at.length) return;
    const size = Math.max(capacity, 2 * this.at.length);
    [this.at, this.value] = [new Float64Array(size), new Float64Array(size)];
    for (const column of ["track", "name", "context", "msPlayed", "isListen", "properties"] as const)
      this[column] = new Int32Array(size);
  }

  /** The position of a set in `propertySets`, where it is added if it is new. */
  positionOf(set: PropertySet): number {
    const name = set.map(({ value }) => value).join();
    let position = this.positionsOfSets.get(name);
    if (position === undefined) this.positionsOfSets.set(name, (position = this.propertySets.push(set) - 1));
    return position;
  }
}
