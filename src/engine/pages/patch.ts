import type { UserRange } from "../../store/events/read-rows.js";
import { Block } from "../layout/block.js";
import { mergeBlocks } from "../layout/merge-blocks.js";
import { eventsAt } from "../layout/timeline.js";
import { keysIn } from "../layout/visit-users.js";
import type { Projection } from "../projections.js";
import type { Workshop } from "../workshop.js";
import { EVERYONE } from "./page.js";
import { Shelf } from "./shelf.js";

/**
 * The new timelines of some users who changed, which take precedence over their pages. The memo may drop a patch's
 * projections, but never its timelines.
 */
export class Patch extends Shelf {
  readonly timelines: Block;
  readonly events: number;
  /** By name, the projections that a question made for some users only, and that the next is likely to want. */
  readonly wanted = new Map<string, Projection>();

  constructor(workshop: Workshop, timelines: SharedArrayBuffer) {
    super(workshop);
    this.timelines = new Block(timelines);
    this.events = this.timelines.users.reduce(
      (sum, _, position) => sum + eventsAt(this.timelines, position),
      0,
    );
  }

  /** Whether it has any user of the range. */
  touches(range: UserRange): boolean {
    return keysIn(this.timelines.users, range).length > 0;
  }

  async projected(projection: Projection): Promise<SharedArrayBuffer> {
    const timelines = this.timelines.buffer;
    if (projection.form === "timelines") return timelines;
    const found = this.find(projection, Infinity);
    if (found) return found.block;
    const block = await this.workshop.threads.run("project", { timelines, projection }, this.events);
    this.keep(projection, block, 0, true);
    return block;
  }

  /** Keeps a projection that was made in parts. */
  keepParts(projection: Projection, parts: SharedArrayBuffer[]): void {
    this.keep(projection, mergeBlocks(parts, EVERYONE, true), 0, true);
  }

  override retire(): void {
    super.retire();
    this.workshop.threads.noteDropped(this.timelines.buffer);
  }
}
