import type { Transaction } from "../../db/transaction.js";
import type { SourceKind } from "../sources/source.js";
import { readCoveredSpans } from "./coverage.js";
import type { Overlap } from "./overlap.js";

/** For the entries of these users. `unsaved` has the kinds of the sources that this transaction is adding. */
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
