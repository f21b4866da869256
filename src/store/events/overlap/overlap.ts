import type { Transaction } from "../../db/transaction.js";
import { compareEvents, type Entry } from "../event.js";
import type { SourceKind } from "../sources/source.js";
import type { Versions } from "../versions.js";
import { type CoveredSpans, isCovered, readCoveredSpans } from "./coverage.js";
import { repeatedScrobbles } from "./repeated-scrobbles.js";

/** What is needed, beside some users' entries, to decide which of those entries give way. */
export interface Overlap {
  /** The kind of each source that can give way. */
  kinds: ReadonlyMap<number, SourceKind>;
  coverage: CoveredSpans;
}

export const NO_OVERLAP: Overlap = { kinds: new Map(), coverage: new Map() };

const NONE: ReadonlySet<Entry> = new Set();

/**
 * The entries that give way to a fuller source of the same plays. `events` are all those of one user. The result
 * depends only on them and on that user's spans, and so not on the order of imports and removals.
 */
export function entriesToSetAside(
  { kinds, coverage }: Overlap,
  events: readonly Versions[],
): ReadonlySet<Entry> {
  if (kinds.size === 0 || !events.some((versions) => versions.some(({ source }) => kinds.has(source))))
    return NONE;
  const setAside = new Set<Entry>();
  const byTrack = new Map<number, Versions[]>();
  for (const versions of events) {
    const others: Entry[] = [];
    for (const entry of versions) {
      const { source, user, at, msPlayed } = entry;
      if (kinds.get(source) === "account" && isCovered(coverage, user, at + msPlayed)) setAside.add(entry);
      else others.push(entry);
    }
    const track = others.at(-1)?.track;
    if (track !== undefined && !byTrack.get(track)?.push(others)) byTrack.set(track, [others]);
  }
  for (const ofTrack of byTrack.values()) {
    ofTrack.sort((a, b) => compareEvents(a[a.length - 1], b[b.length - 1]));
    for (const entry of repeatedScrobbles(ofTrack, (source) => kinds.get(source) === "scrobble"))
      setAside.add(entry);
  }
  return setAside;
}

/** The overlap for the entries of these users. `unsaved` has the kinds of the sources that this transaction is adding. */
export async function readOverlap(
  transaction: Transaction,
  users: readonly number[],
  unsaved: readonly { key: number; kind: SourceKind }[] = [],
): Promise<Overlap> {
  const saved = await transaction.rows<{ key: number; kind: SourceKind }>(
    "select key, kind from sources where kind <> 'exact'",
  );
  const lesser = [...saved, ...unsaved].filter(({ kind }) => kind !== "exact");
  const hasAccountData = lesser.some(({ kind }) => kind === "account");
  return {
    kinds: new Map(lesser.map(({ key, kind }) => [key, kind])),
    coverage: await readCoveredSpans(transaction, hasAccountData ? users : []),
  };
}
