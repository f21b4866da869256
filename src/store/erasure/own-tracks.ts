import { Any } from "typeorm";
import { Alias, Track } from "../catalog/track.js";
import type { Writer } from "../db/writer.js";
import type { Entry } from "../events/event.js";
import { forgetKeysInEvents } from "../events/loose-keys.js";

/** Deletes the list of this user's tracks. Gives the keys of those that it or their entries name, if nothing describes them. */
export async function takeUndescribedTracks(
  writer: Writer,
  id: string,
  entries: readonly Entry[],
): Promise<number[]> {
  const tracks = await writer.rows<{ key: number }>(
    `with listed as (delete from listed_tracks where user_id = $1 returning track_key)
     select key from tracks where key = any(array(select track_key from listed) || $2::integer[]) and not described`,
    [id, [...new Set(entries.map(({ track }) => track))]],
  );
  return tracks.map(({ key }) => key);
}

/** Deletes those of these tracks that no row names, with their aliases. Lock everything first. */
export async function deleteUnnamedTracks(writer: Writer, tracks: readonly number[]): Promise<void> {
  if (tracks.length === 0) return;
  const unnamed = new Set(tracks);
  const listed = await writer.rows<{ key: number }>(
    "select track_key as key from listed_tracks where track_key = any($1) group by 1",
    [tracks],
  );
  for (const { key } of listed) unnamed.delete(key);
  await forgetKeysInEvents(writer, "track_key", unnamed);
  await writer.entities((manager) => manager.delete(Alias, { trackKey: Any([...unnamed]) }));
  await writer.entities((manager) => manager.delete(Track, { key: Any([...unnamed]) }));
  writer.changes.catalog ||= unnamed.size > 0;
}
