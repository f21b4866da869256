import type { Reader } from "../../store/db/reader.js";

/** The id of each key among the `track`s of some rows. */
export async function readTrackIds(reader: Reader, rows: { track: number }[]): Promise<Map<number, string>> {
  const { found } = await reader.row<{ found: [number, string][] }>(
    "select coalesce(json_agg(json_build_array(key, id)), '[]') as found from tracks where key = any($1)",
    [[...new Set(rows.map(({ track }) => track))]],
  );
  return new Map(found);
}
