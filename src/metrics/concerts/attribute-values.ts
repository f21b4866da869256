import { requireAttribute } from "../../store/catalog/known-names.js";
import type { Reader } from "../../store/db/reader.js";

/** By key, the value of an attribute for those of the users who have it. `age` is their age, and `argument` is for errors. */
export async function attributeValues(
  reader: Reader,
  users: number[],
  argument: string,
  name: string,
): Promise<Map<number, string>> {
  if (name !== "age") await requireAttribute(reader, "users", argument, name);
  const rows = await reader.rows<{ key: number; value: string | null }>(
    `select key, coalesce(attributes ->> $2, case when $2 = 'age' then age::text end) as value
     from users where key = any($1) order by id`,
    [users, name],
  );
  return new Map(rows.flatMap(({ key, value }) => (value === null ? [] : [[key, value] as const])));
}
