import { TABLES } from "../../../migrations/index.js";
import { RepriseError } from "../../runtime/reprise-error.js";

/**
 * SQL for the store's *edition*, a text that changes when a restore replaces the tables. It sums their indexes' ids.
 * `pg_restore` drops the indexes first and makes them last, so the edition is null while a restore is under way.
 */
export const EDITION = `(
  select sum(indexrelid::bigint)::text from pg_index
  where indrelid = any(array(select to_regclass(name)::oid from unnest('{${TABLES.join()}}'::text[]) as name))
  having count(distinct indrelid) = ${TABLES.length})`;

export function notWhole(cause?: unknown): RepriseError {
  return new RepriseError(
    "STORE_UNAVAILABLE",
    "A table of the store, or its key, is missing, as it is during a restore. It is safe to retry.",
    { cause },
  );
}
