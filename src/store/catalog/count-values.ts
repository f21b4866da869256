import type { Reader } from "../db/reader.js";

/** How many values a property of events has, counted up to `most`. It is 0 for a property that no event has. */
export async function countValues(reader: Reader, property: string, most: number): Promise<number> {
  // The values' index is on "name_key:value", and ";" is the character after ":".
  const { count } = await reader.row<{ count: number }>(
    `with property as (select key::text from property_names where id = $1)
     select count(*) from (
       select from property_values
       where name_key::text || ':' || value >= (select key || ':' from property)
         and name_key::text || ':' || value < (select key || ';' from property)
       limit $2
     ) as found`,
    [property, most],
  );
  return count;
}
