import type { Transaction } from "../../db/transaction.js";

/** Spotify's account data and scrobbles tell less of a play than an exact source does, and give way to one. */
export const SOURCE_KINDS = ["exact", "account", "scrobble"] as const;
export type SourceKind = (typeof SOURCE_KINDS)[number];

/** The events of one file as it was read. It is the same in every store, unlike a source's key. */
export interface SourceId {
  kind: SourceKind;
  fingerprint: string;
}

/** A file, or the live writes. */
export type Origin = SourceId | "live";

/** In place of a fingerprint, for the rows that Reprise 0.1.0 stored without noting where they came from. */
export const UNTRACED = "untraced";

/** Null if the store holds nothing of the source. */
export async function findSource(transaction: Transaction, id: SourceId): Promise<number | null> {
  const sql = "select key from sources where kind = $1 and fingerprint = $2";
  return (await transaction.column<number>(sql, [id.kind, id.fingerprint])).at(0) ?? null;
}

/** The source that has what Reprise 0.1.0 stored of files of this kind. Only account plays could be told from other rows. */
export function findUntraced(transaction: Transaction, kind: SourceKind): Promise<number | null> {
  return findSource(transaction, { kind: kind === "account" ? kind : "exact", fingerprint: UNTRACED });
}
