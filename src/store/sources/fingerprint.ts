import { createHash } from "node:crypto";
import type { EventBatch } from "../events/event-batch.js";

/** A hash is this many words of 32 bits. */
const LANES = 4;

/**
 * 32 hexadecimal digits that depend on a batch's events and not on their order: each event is hashed, and the
 * hashes are summed. Stores and exports keep it, so a change here would make earlier imports unknown to `--remove`.
 */
export function fingerprintOf(batch: EventBatch): string {
  const [users, tracks] = [hashEach(batch.users.ids), hashEach(batch.tracks.ids)];
  const contexts = hashEach(["", ...batch.contexts.ids]);
  const sums = new Uint32Array(LANES);
  batch.forEach(({ user, track, context, at, kind, listened, msPlayed }) => {
    for (let lane = 0; lane < LANES; lane++) {
      let hash = mix(0, users[LANES * user + lane]);
      hash = mix(hash, tracks[LANES * track + lane]);
      hash = mix(hash, contexts[LANES * context + lane]);
      hash = mix(hash, at >>> 0);
      hash = mix(hash, msPlayed);
      sums[lane] += mix(hash, (Math.floor(at / 2 ** 32) << 8) | (kind << 2) | (listened + 1));
    }
  });
  return [...sums].map((sum) => sum.toString(16).padStart(8, "0")).join("");
}

function hashEach(ids: readonly string[]): Int32Array {
  const hashes = new Int32Array(LANES * ids.length);
  ids.forEach((id, number) => {
    const digest = createHash("sha256").update(id).digest();
    for (let lane = 0; lane < LANES; lane++) hashes[LANES * number + lane] = digest.readInt32BE(4 * lane);
  });
  return hashes;
}

/** Takes a word into a hash, with MurmurHash3's finalizer: each bit of either flips half of the result's. */
function mix(hash: number, word: number): number {
  let mixed = hash ^ word;
  mixed = Math.imul(mixed ^ (mixed >>> 16), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return mixed ^ (mixed >>> 16);
}
