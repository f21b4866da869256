import type { Entry } from "../events/event.js";
import type { SourceKind } from "../sources/source.js";
import type { Transaction } from "../transaction.js";
import { type Coverage, isCovered, readCoverage } from "./coverage.js";
import { repeatedScrobbles } from "./repeated-scrobbles.js";

const NONE: ReadonlySet<Entry> = new Set();

/**
 * Decides which entries give way to a fuller source of the same plays. That follows from a pair's entries and its
 * user's spans alone, so the order of imports and removals does not matter.
 */
export class Overlap {
  private constructor(
    /** The kind of each source that can give way. */
    private readonly kinds: Map<number, SourceKind>,
    private readonly coverage: Coverage,
  ) {}

  /** For the entries of these users. Lock them first. */
  static async of(transaction: Transaction, users: readonly number[]): Promise<Overlap> {
    const sources = await transaction.rows<{ key: number; kind: SourceKind }>(
      "select key, kind from sources where kind <> 'exact'",
    );
    const hasAccountData = sources.some(({ kind }) => kind === "account");
    return new Overlap(
      new Map(sources.map(({ key, kind }) => [key, kind])),
      await readCoverage(transaction, hasAccountData ? users : []),
    );
  }

  /** Whether the store has any source that can give way. */
  get isPossible(): boolean {
    return this.kinds.size > 0;
  }

  /** `entries` are all those of one user and track, in order. */
  entriesToSetAside(entries: readonly Entry[]): ReadonlySet<Entry> {
    const { kinds, coverage } = this;
    if (!this.isPossible || !entries.some(({ source }) => kinds.has(source))) return NONE;
    const covered = new Set(
      entries.filter(
        ({ source, user, at, msPlayed }) =>
          kinds.get(source) === "account" && isCovered(coverage, user, at + msPlayed),
      ),
    );
    const others = entries.filter((entry) => !covered.has(entry));
    return new Set([...covered, ...repeatedScrobbles(others, (source) => kinds.get(source) === "scrobble")]);
  }
}
