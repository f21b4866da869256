export const MOST_GROUPS = 20;

/**
 * Sorts one curve's clusters into the groups that the jackknife leaves out in turn. Each cluster is a group if there
 * are few, and otherwise its hash decides. Which it is shows only once all partial results are in, so until then
 * the first clusters of each have *slots* of their own, after the slots of the hashes.
 */
export class ClusterSlots {
  /** The hash of each cluster that has a slot of its own, from 0 and below `MOST_GROUPS`. */
  readonly hashes: number[] = [];

  /** The slot of a new cluster. */
  add(hash: number): number {
    return this.hashes.length < MOST_GROUPS ? MOST_GROUPS + this.hashes.push(hash) - 1 : hash;
  }
}

export const SLOTS = 2 * MOST_GROUPS;

/** From the `hashes` of each partial result: the number of groups, and in each partial result the group of each slot. */
export function groupsOfSlots(hashes: number[][]): { count: number; ofSlot: number[][] } {
  const clusters = hashes.flat().length;
  const ofHash = Array.from({ length: MOST_GROUPS }, (_, hash) => hash);
  let next = 0;
  return {
    count: Math.min(clusters, MOST_GROUPS),
    ofSlot: hashes.map((own) => [...ofHash, ...(clusters < MOST_GROUPS ? own.map(() => next++) : own)]),
  };
}
