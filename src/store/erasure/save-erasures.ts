import { randomBytes } from "node:crypto";
import { upsertRows } from "../db/upsert-rows.js";
import type { Writer } from "../db/writer.js";
import { idHash } from "./erasures.js";

/** The length of a secret, and of a hash. */
export const ERASURE_BYTES = 32;

export interface ErasureRow {
  /** In hexadecimal, as is `idHash`. */
  secret: string;
  idHash: string;
  /** Milliseconds since 1970. */
  until: number;
  hasReturned: boolean;
}

/** Records an erasure under the store's first secret, which it makes if there is none. Lock everything first. */
export async function recordErasure(writer: Writer, id: string, until: number): Promise<void> {
  await writer.run(
    "insert into erasure_secrets (secret) select $1 where not exists (select from erasure_secrets)",
    [randomBytes(ERASURE_BYTES)],
  );
  await writer.run(
    `insert into erasures select ${idHash("$1")}, number, $2, false from erasure_secrets order by number limit 1
     on conflict (id_hash) do update set erased_until = excluded.erased_until, has_returned = false`,
    [id, new Date(until).toISOString()],
  );
}

/** Stores erasures and their secrets, and returns how many changed. If two have one hash, the later is kept. */
export async function mergeErasures(writer: Writer, rows: readonly ErasureRow[]): Promise<number> {
  await writer.run(
    "insert into erasure_secrets (secret) select decode(unnest($1::text[]), 'hex') on conflict do nothing",
    [[...new Set(rows.map(({ secret }) => secret))]],
  );
  return upsertRows(
    writer,
    `insert into erasures as old
     select decode(hash, 'hex'), number, until, has_returned
     from unnest($1::text[], $2::text[], $3::timestamptz[], $4::boolean[]) as given (hash, hex, until, has_returned)
     join erasure_secrets on secret = decode(hex, 'hex')
     on conflict (id_hash) do update set erased_until = excluded.erased_until, has_returned = excluded.has_returned
       where (old.erased_until, old.has_returned) < (excluded.erased_until, excluded.has_returned)`,
    1,
    [...rows]
      .sort((a, b) => a.until - b.until || Number(a.hasReturned) - Number(b.hasReturned))
      .map((row) => [row.idHash, row.secret, new Date(row.until).toISOString(), String(row.hasReturned)]),
  );
}
