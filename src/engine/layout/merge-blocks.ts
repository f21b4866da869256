import type { UserRange } from "../../store/events/read-rows.js";
import { Block, newBlock } from "./block.js";
import { visitUsers } from "./visit-users.js";

/**
 * Merges blocks of one projection, given oldest first, into one with the newest run of each user of a range. An empty
 * run hides a user's older run, so `keepsEmpty` is for a result that will itself lie over other blocks.
 *
 * It runs on the main thread. It is little more than a copy, and the C library keeps freed memory for the thread that
 * allocated it, so pages that were merged on each thread in turn would take their room on all of them.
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
      starts.push(starts[users.length] + to - from);
      users.push(user);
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
