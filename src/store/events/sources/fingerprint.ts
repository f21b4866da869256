import { hash as digestOf } from "node:crypto";
import type { EventBatch } from "../event-batch.js";
import { KNOWN_NAMES } from "../event-name.js";
import { NO_ID } from "../event.js";

/** A hash is this many words of 32 bits. */
const LANES = 4;

/** Stands in a hash for any name but the known ones, which go by their positions. */
const OTHER_NAME = 7;

/**
 * 32 hexadecimal digits that depend on a batch's events and not on their order: each event is hashed, and the
 * hashes are summed. Stores and exports keep it, so a change here would make earlier imports unknown to `--remove`.
 */
export function fingerprintOf(batch: EventBatch): string {
  const [users, tracks, contexts, names] = [batch.users, batch.tracks, batch.contexts, batch.names].map(
    ({ ids }) => hashEach(ids),
  );
  const properties = batch.propertyValues.map(({ ids }, name) =>
    hashValues(batch.propertyNames.ids[name], ids),
  );
  const sums = new Uint32Array(LANES);
  batch.forEach((user, row) => {
    const { track, context, at, name, listened, msPlayed, value, id, propertyCount } = row;
    const code = name < KNOWN_NAMES.length ? name : OTHER_NAME;
    for (let lane = 0; lane < LANES; lane++) {
      let hash = mix(0, users[LANES * user + lane]);
      hash = mix(hash, tracks[LANES * track + lane]);
      hash = mix(hash, contexts[LANES * context + lane]);
      hash = mix(hash, at >>> 0);
      hash = mix(hash, msPlayed);
      hash = mix(hash, (Math.floor(at / 2 ** 32) << 8) | (code << 2) | (listened + 1));
      // The optional parts are mixed in only where an event has them, since stored fingerprints rely on that.
      if (code === OTHER_NAME) hash = mix(hash, names[LANES * name + lane]);
      if (!Number.isNaN(value)) hash = mixNumber(hash, value);
      if (id !== NO_ID) hash = mixText(hash, id);
      if (propertyCount > 0) {
        let sum = 0;
        for (let position = 0; position < propertyCount; position++)
          sum =
            (sum + properties[row.propertyName(position)][LANES * row.propertyValue(position) + lane]) | 0;
        hash = mix(hash, sum);
      }
      sums[lane] += hash;
    }
  });
  return [...sums].map((sum) => sum.toString(16).padStart(8, "0")).join("");
}

/** There may be millions of values, for which SHA-256 would be slow. */
function hashValues(name: string, values: readonly string[]): Int32Array {
  const seeds = hashEach([name]);
  const hashes = new Int32Array(LANES * values.length);
  return hashes.map((_, at) => mixText(seeds[at % LANES], values[Math.floor(at / LANES)]));
}

function hashEach(ids: readonly string[]): Int32Array {
  const hashes = new Int32Array(LANES * ids.length);
  const digest = Buffer.alloc(4 * LANES);
  ids.forEach((id, number) => {
    // A buffer for each digest would cost more than the hashing.
    digest.write(digestOf("sha256", id, "binary"), "binary");
    for (let lane = 0; lane < LANES; lane++) hashes[LANES * number + lane] = digest.readInt32BE(4 * lane);
  });
  return hashes;
}

function mixText(hash: number, text: string): number {
  let mixed = mix(hash, text.length);
  for (let at = 0; at < text.length; at++) mixed = mix(mixed, text.charCodeAt(at));
  return mixed;
}

const BITS = new DataView(new ArrayBuffer(8));

function mixNumber(hash: number, value: number): number {
  BITS.setFloat64(0, value);
  return mix(mix(hash, BITS.getInt32(0)), BITS.getInt32(4));
}

/** Takes a word into a hash, with MurmurHash3's finalizer: each bit of either flips half of the result's. */
function mix(hash: number, word: number): number {
  let mixed = hash ^ word;
  mixed = Math.imul(mixed ^ (mixed >>> 16), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return mixed ^ (mixed >>> 16);
}
