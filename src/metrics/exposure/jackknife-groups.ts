import { inSlices } from "../../store/in-slices.js";
import type { Reader } from "../../store/reader.js";
import { unpackWords } from "../../store/unpack-words.js";
import type { FullSample } from "./full-sample.js";

export const MOST_GROUPS = 20;

/** The groups of clusters that the jackknife leaves out in turn. */
export interface JackknifeGroups {
  count: number;
  ofCluster: Uint8Array;
}

/** Each cluster is a group if there are few. Otherwise `hashOf` a cluster's number decides. */
export function groupClusters(clusters: number, hashOf: (cluster: number) => number): JackknifeGroups {
  const ofCluster = new Uint8Array(clusters);
  for (let cluster = 0; cluster < clusters; cluster++)
    ofCluster[cluster] = clusters < MOST_GROUPS ? cluster : hashOf(cluster) % MOST_GROUPS;
  return { count: Math.min(clusters, MOST_GROUPS), ofCluster };
}

/** The groups of each sample. They go by outside ids, since keys depend on the order in which a log arrived. */
export async function jackknifeGroups(reader: Reader, samples: FullSample[]): Promise<JackknifeGroups[]> {
  const large = samples.filter(({ users }) => users.length >= MOST_GROUPS);
  const hashes = (table: "users" | "tracks"): Promise<Uint8Array> =>
    hashesOfIds(
      reader,
      table,
      large.map((sample) => sample[table].view()),
    );
  const [ofUser, ofTrack] = [await hashes("users"), await hashes("tracks")];
  return samples.map(({ users, tracks }) =>
    groupClusters(
      users.length,
      (cluster) => ofUser[users.words[cluster]] + (tracks.length > 0 ? ofTrack[tracks.words[cluster]] : 0),
    ),
  );
}

const KEYS_AT_ONCE = 50_000;

/**
 * By key, for at least the keys in `lists`: the first four bytes of the SHA-256 of its id, modulo `MOST_GROUPS`.
 * They are kept in memory, where 0 marks a key that has not been read, so a hash of 0 is given as `MOST_GROUPS`.
 */
async function hashesOfIds(reader: Reader, table: string, lists: Int32Array[]): Promise<Uint8Array> {
  const name = `hashes of ${table}`;
  const { catalogVersion } = await reader.state();
  const kept = reader.memory.get(name) as { version: number; hashes: Uint8Array } | undefined;
  const known = kept?.version === catalogVersion ? kept.hashes : new Uint8Array();
  const missing = missingKeys(known, lists);
  if (missing.length === 0) return known;

  const hashes = new Uint8Array(missing.reduce((length, key) => Math.max(length, key + 1), known.length));
  hashes.set(known);
  for (const keys of inSlices(missing, KEYS_AT_ONCE)) {
    const { pairs } = await reader.row<{ pairs: Buffer }>(
      `select coalesce(string_agg(int4send(key) || substr(sha256(convert_to(id, 'UTF8')), 1, 4), ''), '') as pairs
       from ${table} where key = any($1)`,
      [keys],
    );
    const words = unpackWords([pairs]);
    for (let at = 0; at < words.length; at += 2)
      hashes[words[at]] = (words[at + 1] >>> 0) % MOST_GROUPS || MOST_GROUPS;
  }
  reader.memory.set(name, { version: catalogVersion, hashes }, hashes.byteLength);
  return hashes;
}

function missingKeys(known: Uint8Array, lists: Int32Array[]): number[] {
  const missing = new Set<number>();
  for (const keys of lists) {
    for (let i = 0; i < keys.length; i++)
      if (keys[i] >= known.length || known[keys[i]] === 0) missing.add(keys[i]);
  }
  return [...missing];
}
