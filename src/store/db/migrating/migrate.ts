import { MigrationExecutor } from "typeorm";
import { MIGRATIONS, TABLES } from "../../../../migrations/index.js";
import { RepriseError } from "../../../runtime/reprise-error.js";
import { codeOf, isReadOnly } from "../explain-failure.js";
import { LOCKS } from "../locks.js";
import { schema } from "../schema.js";
import type { Transaction } from "../transaction.js";
import { findOldStores } from "./old-store.js";
import { settleInSchema, tablesInSchema } from "./own-schema.js";

const OLDEST_SERVER = 150_000;

/** Whether the store is in this code's format. It only reads, so that a role which may not write can open one. */
export async function isCurrent(transaction: Transaction): Promise<boolean> {
  await checkServer(transaction);
  return (await appliedMigrations(transaction))?.length === MIGRATIONS.length;
}

/** Brings the store up to this code's format: once, however many processes start together. */
export async function migrate(transaction: Transaction): Promise<void> {
  await transaction.run("select pg_advisory_xact_lock($1, 0)", [LOCKS.migrations]);
  // Citus can change a schema and its shards in one transaction only over one connection to each worker.
  await transaction.run(
    `set local citus.multi_shard_modify_mode = 'sequential';
     set local citus.enable_schema_based_sharding = off`,
  );
  try {
    if ((await appliedMigrations(transaction)) === null) await settleInSchema(transaction);
    await transaction.entities(({ dataSource, queryRunner }) => {
      const executor = new MigrationExecutor(dataSource, queryRunner);
      executor.transaction = "none";
      return executor.executePendingMigrations();
    });
  } catch (error) {
    if (codeOf(error) !== "STORE_DENIED" && !isReadOnly(error)) throw error;
    const { cause } = error as { cause: Error };
    throw new RepriseError(
      "STORE_UNAVAILABLE",
      `The store must be created or upgraded, which this connection cannot do: ${cause.message}. ` +
        "Run any command once on the primary, as the role that owns the store.",
      { cause },
    );
  }
}

/** Without `cascade`, so that it fails if another application's view or foreign key depends on one. */
export async function dropTables(transaction: Transaction): Promise<void> {
  await transaction.run(`drop table if exists migrations, ${TABLES.join(", ")}`);
}

/** Null if the schema holds no store yet. Refuses one that this code must not use. */
async function appliedMigrations(transaction: Transaction): Promise<string[] | null> {
  const tables = (await tablesInSchema(transaction)) ?? [];
  if (!tables.includes("migrations") || !tables.includes("store")) {
    const taken = tables.find((table) => table === "migrations" || TABLES.includes(table));
    if (taken === undefined) return null;
    throw new RepriseError(
      "STORE_UNAVAILABLE",
      `The schema ${schema()} has a table "${taken}", but no store. Set REPRISE_SCHEMA to a new name.`,
    );
  }
  await refuseTwoStores(transaction);
  const rows = await transaction.rows<{ name: string }>(`select name from ${schema()}.migrations`);
  const applied = rows.map(({ name }) => name);
  const unknown = applied.find((name) => !MIGRATIONS.some((known) => known.name === name));
  if (unknown === undefined) return applied;
  throw new RepriseError(
    "STORE_TOO_NEW",
    `This store was written by a newer Reprise (it has the migration ${unknown}). Upgrade Reprise to open it.`,
  );
}

/** Otherwise a service whose own store has not moved yet would be given the data of one that has. */
async function refuseTwoStores(transaction: Transaction): Promise<void> {
  const other = (await findOldStores(transaction)).find(({ onSearchPath }) => onSearchPath);
  if (!other) return;
  throw new RepriseError(
    "STORE_UNAVAILABLE",
    `This database has two stores: one in the schema ${schema()}, and one of Reprise 0.1.0 in "${other.schemaName}". ` +
      "Run any command with REPRISE_SCHEMA set to a new name, which moves the second there; that setting then chooses between them.",
  );
}

async function checkServer(transaction: Transaction): Promise<void> {
  const { version, encoding } = await transaction.row<{ version: number; encoding: string }>(
    "select current_setting('server_version_num')::integer as version, current_setting('server_encoding') as encoding",
  );
  if (version >= OLDEST_SERVER && encoding === "UTF8") return;
  throw new RepriseError(
    "STORE_UNAVAILABLE",
    `The database is PostgreSQL ${Math.floor(version / 10_000)} in ${encoding}; Reprise needs 15 or later, in UTF8.`,
  );
}
