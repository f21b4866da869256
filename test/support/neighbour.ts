import { sql } from "./database.js";

/** Another application's tables, with Reprise's names and its `user_key` column. */
export async function addNeighbour(url, tables = ["users", "events", "store", "migrations", "orders"]) {
  for (const table of tables) {
    await sql(
      url,
      `create table public.${table} as select generate_series(1, 3) as user_key, 'theirs' as note`,
    );
  }
  return async () => {
    const counts = tables.map((table) => `(select count(*) from public.${table} where note = 'theirs') = 3`);
    const [{ whole }] = await sql(url, `select ${counts.join(" and ")} as whole`);
    return whole;
  };
}

export async function tablesIn(url, schema) {
  const rows = await sql(url, "select tablename from pg_tables where schemaname = $1", [schema]);
  return rows.map(({ tablename }) => tablename).sort();
}
