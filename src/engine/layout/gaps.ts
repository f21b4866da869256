import { firstAtLeast } from "../../stats/first-at-least.js";

/** The finest grid; any other is made by joining its bins. */
export const BINS_A_DECADE = 20;

/** In seconds. Bin 0 ends at the first edge, and the bin that starts at the last edge is open. */
export const GAP_EDGES = Float64Array.from(
  { length: 6 * BINS_A_DECADE + 1 },
  (_, k) => 10 ** (2 + k / BINS_A_DECADE),
);

/** The first whole millisecond of each bin after bin 0, less one. */
const LAST_BEFORE_EDGES = GAP_EDGES.map((seconds) => Math.ceil(1000 * seconds) - 1);

/** The bin of the plays that have no gap: those up to and including the first listen. */
export const NO_GAP = 127;

/** The bin of the time since the last listen began. */
export function gapBin(milliseconds: number): number {
  return firstAtLeast(LAST_BEFORE_EDGES, milliseconds);
}

/** A play's *code* holds its gap's bin and its outcome. Codes are below this. */
export const PLAY_CODES = 256;

/** `listened` is 1 or 0. */
export function playCode(bin: number, listened: number): number {
  return 2 * bin + listened;
}

export function binOfCode(code: number): number {
  return code >>> 1;
}

/** 1 for a listen and 0 for a skip. */
export function outcomeOfCode(code: number): number {
  return code & 1;
}
