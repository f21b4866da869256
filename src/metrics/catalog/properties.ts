import type { Reader } from "../../store/db/reader.js";

/** A property such as a session has too many values to list. */
export const MOST_VALUES_LISTED = 100;

export interface EventProperty {
  name: string;
  values: string[];
  hasMoreValues: boolean;
}

/** The properties that events have been given, with their first values, both in code point order. With `only`, that one or none. */
export async function listProperties(reader: Reader, only: string | null = null): Promise<EventProperty[]> {
  // The index is on `key:value`. A semicolon is the character after the colon, so `key;` ends one name's values.
  const rows = await reader.rows<{ name: string; values: string[] }>(
    `select id as name, array(
       select value from property_values, lateral (select name_key::text || ':' || value as indexed) as entry
       where indexed > name.key || ':' and indexed < name.key || ';' order by indexed limit $1
     ) as values
     from property_names name where id = coalesce($2, id) order by id`,
    [MOST_VALUES_LISTED + 1, only],
  );
  return rows.map(({ name, values }) => ({
    name,
    values: values.slice(0, MOST_VALUES_LISTED),
    hasMoreValues: values.length > MOST_VALUES_LISTED,
  }));
}
