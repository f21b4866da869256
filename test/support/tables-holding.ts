import { sql } from "./database.js";

/** The tables in which any row's text holds `text`, as it is or as the bytes of a binary column. */
export async function tablesHolding(url, text) {
  const holding = [];
  const tables = await sql(
    url,
    "select tablename from pg_tables where schemaname = current_schema() order by 1",
  );
  for (const { tablename } of tables) {
    const rows = await sql(url, `select t::text as row from ${tablename} t`);
    const forms = [text, Buffer.from(text).toString("hex")];
    if (rows.some(({ row }) => forms.some((form) => row.includes(form)))) holding.push(tablename);
  }
  return holding;
}
