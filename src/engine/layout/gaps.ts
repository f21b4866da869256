import { firstAtLeast } from "../../runtime/collections/first-at-least.js";

/** Gaps are kept in this many bins for each factor of ten. A question that wants fewer joins neighbouring bins. */
export const BINS_A_DECADE = 20;

/** In seconds. Bin 0 ends at the first edge, and the bin that starts at the last edge is open. */
export const GAP_EDGES = Float64Array.from(
  { length: 6 * BINS_A_DECADE + 1 },
  (_, k) => 10 ** (2 + k / BINS_A_DECADE),
);

/** The first whole millisecond after each bin. */
const ENDS = Float64Array.from([...GAP_EDGES, Infinity], (seconds) => Math.ceil(1000 * seconds));

/**
 * A gap's *step* is its number of seconds, rounded down to this many binary digits. Steps are narrower than bins, so
 * the gaps of one step fall in at most two bins.
 */
const STEP_DIGITS = 5;

function stepOf(seconds: number): number {
  const dropped = Math.max(0, 32 - Math.clz32(seconds) - STEP_DIGITS);
  return (dropped << STEP_DIGITS) | (seconds >>> dropped);
}

/** The lower of each step's bins. Searching the edges instead would take most of the time of making histories. */
const BIN_OF_STEP = Uint8Array.from({ length: 32 << STEP_DIGITS }, (_, step) => {
  const seconds = (step % 2 ** STEP_DIGITS) * 2 ** (step >> STEP_DIGITS);
  return firstAtLeast(ENDS, 1000 * seconds + 1);
});

/** The bin of the plays that have no gap: those up to and including the first listen. */
export const NO_GAP = 127;

/** The bin of the time since the last listen began. */
export function gapBin(milliseconds: number): number {
  const bin = BIN_OF_STEP[stepOf(milliseconds / 1000)];
  return bin + +(milliseconds >= ENDS[bin]);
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
