import { RepriseError } from "../../../runtime/reprise-error.js";
import { codeOf } from "../explain-failure.js";
import { schema, schemaName } from "../schema.js";
import type { Transaction } from "../transaction.js";
import { findStoreToMove, moveOldStore, OWN_SCHEMA_COMMENT } from "./old-store.js";

/** The names of the tables and views in the store's schema. Null if there is no such schema. */
export async function tablesInSchema(transaction: Transaction): Promise<string[] | null> {
  const rows = await transaction.rows<{ tables: string[] }>(
    `select array(
       select relname::text from pg_class where relnamespace = pg_namespace.oid and relkind in ('r', 'p', 'v', 'm', 'f')
       order by 1
     ) as tables
     from pg_namespace where nspname = $1`,
    [schemaName()],
  );
  return rows.at(0)?.tables ?? null;
}

/** Makes the schema ready for migrations, and moves a store of version 0.1.0 into it. */
export async function settleInSchema(transaction: Transaction): Promise<void> {
  const oldStore = await findStoreToMove(transaction);
  if (!oldStore && !process.env.REPRISE_SCHEMA) await refuseBesideAnother(transaction);
  // `create schema if not exists` would need the right to create one even when it does exist.
  if ((await tablesInSchema(transaction)) === null) await createSchema(transaction);
  await transaction.run(
    `create table migrations (id serial primary key, timestamp bigint not null, name varchar not null);
     comment on table migrations is '${OWN_SCHEMA_COMMENT}'`,
  );
  if (oldStore) await moveOldStore(transaction, oldStore);
}

/** A process that lacks the setting would otherwise start an empty store, with no keys, and writes would go to both. */
async function refuseBesideAnother(transaction: Transaction): Promise<void> {
  const others = await transaction.rows<{ name: string }>(
    `select nspname as name from pg_class join pg_namespace on pg_namespace.oid = relnamespace
     where relname = 'migrations' and obj_description(pg_class.oid, 'pg_class') = $1
       and has_table_privilege(pg_class.oid, 'select') order by 1`,
    [OWN_SCHEMA_COMMENT],
  );
  if (others.length === 0) return;
  throw new RepriseError(
    "STORE_UNAVAILABLE",
    `This database has a store in the schema "${others[0].name}". Set REPRISE_SCHEMA to that to open it, ` +
      `or to "${schemaName()}" to start another.`,
  );
}

async function createSchema(transaction: Transaction): Promise<void> {
  const { role } = await transaction.row<{ role: string }>("select quote_ident(current_user) as role");
  try {
    await transaction.run(`create schema ${schema()}`);
  } catch (cause) {
    if (codeOf(cause) !== "STORE_DENIED") throw cause;
    throw new RepriseError(
      "STORE_UNAVAILABLE",
      `Reprise keeps its tables in a schema of its own, which the role ${role} may not create. ` +
        `Have the database's owner run: create schema ${schema()} authorization ${role};`,
      { cause },
    );
  }
}
