import { firstAtLeast } from "../../runtime/collections/first-at-least.js";
import type { UserRange } from "../../store/events/read-rows.js";
import type { Block } from "./block.js";

/**
 * Visits each user of a range once, in order of key, at their run in the last of the blocks that has them.
 * It is quickest when the first block has most of them, as a page beneath its overlay does.
 */
export function visitUsers(
  [base, ...later]: readonly Block[],
  { first, last }: UserRange,
  visit: (user: number, block: Block, position: number) => void,
): void {
  // For each later block, the position of its next user.
  const heads = later.map(({ users }) => firstAtLeast(users, first));
  const userAtHead = (index: number): number =>
    heads[index] < later[index].users.length ? later[index].users[heads[index]] : last + 1;
  const { users } = base;
  for (let position = firstAtLeast(users, first); ;) {
    let next = last + 1;
    let newest = -1;
    for (let index = later.length - 1; index >= 0; index--)
      if (userAtHead(index) < next) [next, newest] = [userAtHead(index), index];

    for (; position < users.length && users[position] < next; position++)
      visit(users[position], base, position);
    if (newest < 0) return;

    visit(next, later[newest], heads[newest]);
    if (position < users.length && users[position] === next) position++;
    for (let index = 0; index <= newest; index++) if (userAtHead(index) === next) heads[index]++;
  }
}

/** Those of some ascending keys that lie in a range. */
export function keysIn(keys: Int32Array, { first, last }: UserRange): Int32Array {
  return keys.subarray(firstAtLeast(keys, first), firstAtLeast(keys, last + 1));
}
