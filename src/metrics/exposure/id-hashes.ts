import { unpackWords } from "../../store/db/binary/unpack-words.js";
import type { Reader } from "../../store/db/reader.js";
import { MOST_GROUPS } from "./jackknife-groups.js";

/**
 * By key, the first four bytes of the SHA-256 of its id, modulo `MOST_GROUPS`, plus one; 0 if it has not been read.
 * The jackknife goes by ids, since keys depend on the order in which a log arrived.
 */
export type IdHashes = Uint8Array;

type HashedTable = "users" | "tracks";

const memoKey = (table: HashedTable): string => `hashes of ${table}`;

/** The hashes that have been read so far. They never go stale, since a key never gets another id. */
export function knownHashes(reader: Reader, table: HashedTable): IdHashes {
  return (reader.memory.get(memoKey(table)) as IdHashes | undefined) ?? new Uint8Array();
}

/** Adds the hashes of these keys, or of all keys above the highest that is known. */
export async function withHashes(
  reader: Reader,
  table: HashedTable,
  known: IdHashes,
  keys: number[] | "new",
): Promise<IdHashes> {
  const [condition, parameter] = keys === "new" ? ["key >= $1", known.length] : ["key = any($1)", keys];
  const { last, pairs } = await reader.row<{ last: number; pairs: Buffer | null }>(
    `select max(key) as last, string_agg(int4send(key) || substr(sha256(convert_to(id, 'UTF8')), 1, 4), '') as pairs
     from ${table} where ${condition}`,
    [parameter],
  );
  if (pairs === null) return known;
  const hashes = new Uint8Array(new SharedArrayBuffer(Math.max(known.length, last + 1)));
  hashes.set(known);
  const words = unpackWords([pairs]);
  for (let at = 0; at < words.length; at += 2) hashes[words[at]] = 1 + ((words[at + 1] >>> 0) % MOST_GROUPS);
  reader.memory.set(memoKey(table), hashes, hashes.byteLength);
  return hashes;
}
