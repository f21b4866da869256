import { ENTRY_TABLES } from "../events/read-events.js";
import type { Writer } from "../writer.js";

/** The keys of the tracks that this user's rows name and that nothing describes. */
export async function undescribedTracksOf(writer: Writer, id: string, user: number): Promise<number[]> {
  const named = [await trackKeys(writer, "listed_tracks", "user_id = $1", id)];
  for (const table of ENTRY_TABLES) named.push(await trackKeys(writer, table, "user_key = $1", user));
  const tracks = await writer.rows<{ key: number }>(
    "select key from tracks where key = any($1) and not described",
    [named.flat()],
  );
  return tracks.map(({ key }) => key);
}

/**
 * Deletes those of these tracks that no row names, with their aliases. Events have no index by track, which
 * would slow every write, so this reads them all once. Lock everything first.
 */
export async function deleteUnnamedTracks(writer: Writer, tracks: readonly number[]): Promise<void> {
  const unnamed = new Set(tracks);
  for (const table of ["listed_tracks", ...ENTRY_TABLES]) {
    if (unnamed.size === 0) return;
    for (const key of await trackKeys(writer, table, "track_key = any($1)", [...unnamed]))
      unnamed.delete(key);
  }
  await writer.run("delete from track_aliases where track_key = any($1)", [[...unnamed]]);
  await writer.run("delete from tracks where key = any($1)", [[...unnamed]]);
  writer.changes.catalog ||= unnamed.size > 0;
}

async function trackKeys(writer: Writer, table: string, where: string, value: unknown): Promise<number[]> {
  const rows = await writer.rows<{ key: number }>(
    `select track_key as key from ${table} where ${where} group by track_key`,
    [value],
  );
  return rows.map(({ key }) => key);
}
