import { TABLES } from "../../../migrations/index.js";
import { RepriseError } from "../../runtime/reprise-error.js";

/**
 * SQL for a text that tells these tables from any that a restore puts in their place, since their indexes are then
 * new. `pg_restore` drops the indexes first and makes them last, so it is null while a restore is under way.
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
