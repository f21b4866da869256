import type { UserRange } from "../../store/events/read-rows.js";
import { Block, newBlock } from "./block.js";
import { visitUsers } from "./visit-users.js";

/**
 * One block with the newest run of each user of a range, from blocks of one projection that are oldest first. Empty
 * runs are kept only for a block that will lie over others, where they still have something to hide.
 *
 * It is little more than a copy, and is done on the main thread: the C library keeps each thread's freed memory for
 * that thread, so pages that moved from one to another would take their room on each.
 */
export function mergeBlocks(
  blocks: SharedArrayBuffer[],
  range: UserRange,
  keepsEmpty: boolean,
): SharedArrayBuffer {
  const users: number[] = [];
  const starts = [0];
  const stretches: { words: Int32Array; from: number; to: number }[] = [];
  visitUsers(
    blocks.map((buffer) => new Block(buffer)),
    range,
    (user, block, position) => {
      if (!keepsEmpty && block.isEmptyAt(position)) return;
      const [from, to] = [block.starts[position], block.starts[position + 1]];
      starts.push(starts[users.push(user) - 1] + to - from);
      const last = stretches.at(-1);
      if (last?.words === block.words && last.to === from) last.to = to;
      else stretches.push({ words: block.words, from, to });
    },
  );

  const merged = newBlock(users, starts);
  let next = 0;
  for (const { words, from, to } of stretches) {
    merged.words.set(words.subarray(from, to), next);
    next += to - from;
  }
  return merged.buffer;
}
