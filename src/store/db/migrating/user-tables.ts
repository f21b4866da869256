import { TABLES } from "../../../../migrations/index.js";
import type { Transaction } from "../transaction.js";

/**
 * Reprise's tables whose rows belong to a user: those with a `user_key` column. Erasure and distribution both
 * go by this list, so a new table cannot be forgotten. The names are quoted for SQL.
 */
export function userTables(transaction: Transaction): Promise<string[]> {
  return transaction.column(
    `select quote_ident(relname)
     from pg_class join pg_attribute on attrelid = pg_class.oid
     where attname = 'user_key' and relkind = 'r' and relname = any($1)
       and relnamespace = (select relnamespace from pg_class where oid = 'events'::regclass)
     order by 1`,
    [TABLES],
  );
}
