import { firstAtLeast } from "../../runtime/collections/first-at-least.js";
import { Block, BlockWriter } from "../layout/block.js";
import { Timeline } from "../layout/timeline.js";
import { newWriter, type Projection } from "../projections.js";

export interface ProjectTask {
  timelines: SharedArrayBuffer;
  projection: Projection;
  /** Ascending. Left out, all the block's users are projected. */
  users?: Int32Array | null;
}

/** A projection of a block of timelines. */
export function project({ timelines, projection, users }: ProjectTask): SharedArrayBuffer {
  if (projection.form === "timelines") return timelines;
  const source = new Block(timelines);
  const block = new BlockWriter();
  const writer = newWriter(projection);
  const timeline = new Timeline();
  source.users.forEach((user, position) => {
    if (users && users[firstAtLeast(users, user)] !== user) return;
    if (!source.isEmptyAt(position)) {
      timeline.open(source, position);
      writer.write(timeline, block.run);
    }
    block.endUser(user);
  });
  return block.finish();
}
