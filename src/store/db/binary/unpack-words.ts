import { endianness } from "node:os";
import { sumOf } from "../../../runtime/collections/sum-of.js";

/**
 * Packed columns hold 32-bit integers ("words"), big-endian as PostgreSQL's `int4send` writes them.
 * This reads any number of such values, joined, into one array.
 */
export function unpackWords(values: Buffer[]): Int32Array {
  const words = new Int32Array(sumOf(values, "length") / 4);
  const bytes = Buffer.from(words.buffer);
  let at = 0;
  for (const value of values) {
    bytes.set(value, at);
    at += value.length;
  }
  if (endianness() === "LE") bytes.swap32();
  return words;
}
