import { unknownName } from "../../runtime/unknown-name.js";
import type { Reader } from "../db/reader.js";
import type { Transaction } from "../db/transaction.js";
import { KNOWN_NAMES } from "../events/event-name.js";

type CatalogTable = "users" | "tracks";

/** Refuses a surface that no event, survey response or model has ever named. */
export async function requireSurfaceName(reader: Reader, argument: string, name: string): Promise<void> {
  for (const named of ["contexts where id", "surveys where surface", "models where surface"]) {
    if (await reader.run(`select 1 from ${named} = $1 limit 1`, [name])) return;
  }
  const contexts = await reader.column<string>("select id from contexts order by id");
  throw unknownName(argument, name, "a context that events have", contexts);
}

/** Refuses a name that no event has ever had. The five known names always exist. */
export async function requireEventName(reader: Reader, argument: string, name: string): Promise<void> {
  if (!KNOWN_NAMES.includes(name))
    await requireId(reader, "event_names", argument, name, "the name of an event");
}

/** Refuses a property that no event has ever had. */
export function requireProperty(reader: Reader, argument: string, name: string): Promise<void> {
  return requireId(reader, "property_names", argument, name, "a property that events have");
}

async function requireId(
  reader: Reader,
  table: string,
  argument: string,
  id: string,
  kind: string,
): Promise<void> {
  if (await reader.run(`select from ${table} where id = $1`, [id])) return;
  throw unknownName(argument, id, kind, await reader.column<string>(`select id from ${table} order by id`));
}

/** In code point order. */
export function readAttributeNames(transaction: Transaction, table: CatalogTable): Promise<string[]> {
  return transaction.column(
    `select distinct jsonb_object_keys(attributes) collate "C" from ${table} order by 1`,
  );
}

/** The same, kept in memory until the catalog changes. */
export async function attributeNames(reader: Reader, table: CatalogTable): Promise<string[]> {
  return reader.memory.remember(
    `attributes of ${table}`,
    (await reader.state()).catalogVersion,
    () => readAttributeNames(reader, table),
    (names) => 100 * names.length,
  );
}

/** Whether any row of the table has an attribute, or any user ever had it. */
export async function hasAttribute(reader: Reader, table: CatalogTable, name: string): Promise<boolean> {
  if (await reader.run(`select from ${table} where attributes ? $1 limit 1`, [name])) return true;
  const inThePast = "select from user_history where fields -> 'attributes' ->> $1 is not null limit 1";
  return table === "users" && (await reader.run(inThePast, [name])) > 0;
}

/** Refuses an attribute that no row of the table has, and that no user ever had. */
export async function requireAttribute(
  reader: Reader,
  table: CatalogTable,
  argument: string,
  name: string,
): Promise<void> {
  if (await hasAttribute(reader, table, name)) return;
  throw unknownName(argument, name, `an attribute that ${table} have`, await attributeNames(reader, table));
}
