import type { UserRange } from "../../store/events/read-rows.js";
import { Block, BlockWriter } from "../layout/block.js";
import { visitUsers } from "../layout/visit-users.js";

export interface MergeTask {
  /** Of one projection, oldest first. */
  blocks: SharedArrayBuffer[];
  range: UserRange;
  /** Whether the result will lie over other blocks, so that its empty runs still have something to hide. */
  keepsEmpty: boolean;
}

/** One block with the newest run of each user of a range. */
export function merge({ blocks, range, keepsEmpty }: MergeTask): SharedArrayBuffer {
  const merged = new BlockWriter();
  visitUsers(
    blocks.map((buffer) => new Block(buffer)),
    range,
    (_, block, position) => {
      if (keepsEmpty || !block.isEmptyAt(position)) merged.copyUser(block, position);
    },
  );
  return merged.finish();
}
