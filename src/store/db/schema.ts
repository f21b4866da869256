import { badInput } from "../../runtime/reprise-error.js";

/**
 * Not "reprise", which is the usual name of the role: a schema named after a role leads its search path, so
 * these tables would hide those of any other application that logs in as it.
 */
export const DEFAULT_SCHEMA = "reprise_store";

/** The name of the PostgreSQL schema that holds the store's tables. */
export function schemaName(): string {
  const name = process.env.REPRISE_SCHEMA || DEFAULT_SCHEMA;
  if (/^[a-z_][a-z\d_]{0,62}$/.test(name)) return name;
  throw badInput("REPRISE_SCHEMA", name, "up to 63 lower-case letters, digits and underscores");
}

/** That name, quoted for SQL. */
export function schema(): string {
  return `"${schemaName()}"`;
}

/** SQL that makes bare names mean the store's tables in this transaction. If left out, `pg_temp` would come first. */
export function setSearchPath(): string {
  return `set local search_path = ${schema()}, pg_temp`;
}
