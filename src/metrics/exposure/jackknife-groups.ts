export const MOST_GROUPS = 20;

/**
 * Sorts one curve's clusters into the groups that the jackknife leaves out in turn. Under `MOST_GROUPS` clusters,
 * each is a group of its own; otherwise its hash is its group. A task sees only some of the clusters and cannot tell
 * which case holds, so it gives each a *slot*, which `groupsOfSlots` later turns into a group. The task's first
 * `MOST_GROUPS` clusters get slots of their own, numbered from `MOST_GROUPS`. For any later one, the slot is the
 * hash.
 */
export class ClusterSlots {
  /** The hash, which is below `MOST_GROUPS`, of each cluster that has a slot of its own. */
  readonly hashes: number[] = [];

  /** The slot of a new cluster. */
  add(hash: number): number {
    return this.hashes.length < MOST_GROUPS ? MOST_GROUPS + this.hashes.push(hash) - 1 : hash;
  }
}

export const SLOTS = 2 * MOST_GROUPS;

/** Takes the `hashes` of every task. Returns the number of groups, and for each task the group of each slot. */
export function groupsOfSlots(hashes: number[][]): { count: number; ofSlot: number[][] } {
  const clusters = hashes.flat().length;
  const ofHash = Array.from({ length: MOST_GROUPS }, (_, hash) => hash);
  let next = 0;
  return {
    count: Math.min(clusters, MOST_GROUPS),
    ofSlot: hashes.map((own) => [...ofHash, ...(clusters < MOST_GROUPS ? own.map(() => next++) : own)]),
  };
}
