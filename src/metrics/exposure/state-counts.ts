/**
 * The plays at one exposure, by the state of their history before the play: its number of listens k, and whether
 * its last play was one.
 */
export interface StateCounts {
  /** The counts for k are the row that starts at `k * ROW.size`. */
  cells: Int32Array;
  /** No play has a k outside these bounds, and the rows outside them are not to be read. */
  fewest: number;
  most: number;
}

/** The same, with cells for each of the jackknife's groups. */
export interface GroupedCounts extends Omit<StateCounts, "cells"> {
  byGroup: Int32Array[];
}

/**
 * Where a row has each pair of counts, which is skips and then listens. A first play is `afterSkip`. The
 * `counted` pair has the plays of counted histories again, whatever their last play was.
 */
export const enum ROW {
  afterSkip = 0,
  afterListen = 2,
  counted = 4,
  size = 6,
}

export const enum OUTCOME {
  skip = 0,
  listen = 1,
}

/** The skips or the listens of all histories that had k listens before the play. */
export function playsAfter(cells: Int32Array, k: number, outcome: OUTCOME): number {
  const row = k * ROW.size;
  return cells[row + ROW.afterSkip + outcome] + cells[row + ROW.afterListen + outcome];
}

/** The same, of the counted histories only. */
export function countedPlaysAfter(cells: Int32Array, k: number, outcome: OUTCOME): number {
  return cells[k * ROW.size + ROW.counted + outcome];
}
