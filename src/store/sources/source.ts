import type { Transaction } from "../transaction.js";

/** Spotify's account data and scrobbles tell less of a play than an exact source does, and give way to one. */
export const SOURCE_KINDS = ["exact", "account", "scrobble"] as const;
export type SourceKind = (typeof SOURCE_KINDS)[number];

/** The events of one file as it was read. It is the same in every store, unlike a source's key. */
export interface SourceId {
  kind: SourceKind;
  fingerprint: string;
}

/** In place of a fingerprint, for the rows that Reprise 0.1.0 stored without noting where they came from. */
export const UNTRACED = "untraced";

/** Null if the store holds nothing of the source. */
export async function findSource(transaction: Transaction, id: SourceId): Promise<number | null> {
  const rows = await transaction.rows<{ key: number }>(
    "select key from sources where kind = $1 and fingerprint = $2",
    [id.kind, id.fingerprint],
  );
  return rows.at(0)?.key ?? null;
}

/** The source that has what Reprise 0.1.0 stored of files of this kind. Only account plays could be told from other rows. */
export function findUntraced(transaction: Transaction, kind: SourceKind): Promise<number | null> {
  return findSource(transaction, { kind: kind === "account" ? kind : "exact", fingerprint: UNTRACED });
}

/** The source's key, which is made if it is new. A write that calls this ends with `dropEmptySources`. */
export async function createSource(writer: Transaction, id: SourceId): Promise<number> {
  // The update changes nothing, but locks the row so that no other write drops it meanwhile.
  const { key } = await writer.row<{ key: number }>(
    `insert into sources (kind, fingerprint) values ($1, $2)
     on conflict (kind, fingerprint) do update set kind = excluded.kind returning key`,
    [id.kind, id.fingerprint],
  );
  return key;
}

/** Forgets the sources that no row names, since a fingerprint alone would show that an erased user's file was here. */
export async function dropEmptySources(writer: Transaction): Promise<void> {
  await writer.run("delete from sources where row_count = 0");
}
