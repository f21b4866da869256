import pg from "pg";
import { MIGRATIONS, tablesAfter } from "../../../../migrations/index.js";
import { RepriseError } from "../../../runtime/reprise-error.js";
import { DEFAULT_SCHEMA, schema, schemaName, setSearchPath } from "../schema.js";
import type { Transaction } from "../transaction.js";

/** The comment on the `migrations` table of a store that has a schema to itself. */
export const OWN_SCHEMA_COMMENT = "The migrations of the Reprise store in this schema.";

/** Version 0.1.0 refuses a store with a migration that it does not know, and prints this name. */
const SIGNPOST_TIME = 1798889000000;
const SIGNPOST = `RepriseHasItsOwnSchema${SIGNPOST_TIME}`;

/** A store of version 0.1.0, which keeps its tables wherever the role's search path put them. */
interface OldStore {
  schemaName: string;
  /** Whether that version would open it with this URL. */
  onSearchPath: boolean;
}

/** The old stores in this database that the role can read, in the order of its own search path. */
export async function findOldStores(transaction: Transaction): Promise<OldStore[]> {
  await transaction.run("set local search_path to default");
  const stores = await transaction.rows<OldStore>(
    `select nspname as "schemaName", nspname = any(current_schemas(false)) as "onSearchPath"
     from pg_namespace
     join pg_class store on store.relnamespace = pg_namespace.oid and store.relname = 'store'
     join pg_attribute on attrelid = store.oid and attname = 'catalog_version'
     join pg_class history on history.relnamespace = pg_namespace.oid and history.relname = 'migrations'
     where nspname <> $1 and obj_description(history.oid, 'pg_class') is distinct from $2
       and store.relkind = 'r' and has_table_privilege(store.oid, 'select')
     order by array_position(current_schemas(false), nspname), 1`,
    [schemaName(), OWN_SCHEMA_COMMENT],
  );
  await transaction.run(setSearchPath());
  return stores;
}

/** The store to move, if any. One that this URL does not lead to may be another service's, so it is never taken. */
export async function findStoreToMove(transaction: Transaction): Promise<OldStore | undefined> {
  const store = (await findOldStores(transaction)).at(0);
  if (!store || store.onSearchPath) return store;
  if (schemaName() !== DEFAULT_SCHEMA) return undefined;
  throw new RepriseError(
    "STORE_UNAVAILABLE",
    `The schema "${store.schemaName}" holds a store of Reprise 0.1.0, but is not on this role's search_path. ` +
      "To upgrade it, connect once as that version did. To start another store, set REPRISE_SCHEMA to a new name.",
  );
}

/**
 * Moves the tables that the old store's own migrations made, with their indexes and sequences. Its `migrations`
 * table stays, since other applications on TypeORM may share it. Reprise's rows there are replaced by `SIGNPOST`.
 */
export async function moveOldStore(transaction: Transaction, store: OldStore): Promise<void> {
  const from = pg.escapeIdentifier(store.schemaName);
  const names = MIGRATIONS.map(({ name }) => name);
  const applied = await transaction.column<string>(
    `insert into migrations (timestamp, name)
     select timestamp, name from ${from}.migrations where name = any($1) order by id
     returning name`,
    [names],
  );
  for (const table of tablesAfter(applied)) {
    await transaction.run(`alter table ${from}.${table} set schema ${schema()}`);
  }
  await transaction.run(`update ${from}.migrations set name = $1 where name = $2`, [SIGNPOST, names[0]]);
  await transaction.run(`delete from ${from}.migrations where name = any($1)`, [names]);
}

/** Keeps version 0.1.0 from starting an empty store beside a new one. Only for a database that is Reprise's alone. */
export async function turnAwayOldVersions(transaction: Transaction): Promise<void> {
  await transaction.run(
    `create table if not exists public.migrations as
     select 1 as id, ${SIGNPOST_TIME} as timestamp, text '${SIGNPOST}' as name`,
  );
}
