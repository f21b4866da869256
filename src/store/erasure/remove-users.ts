import { findKeys, UNKNOWN } from "../keys.js";
import type { Writer } from "../writer.js";
import { Erasures } from "./erasures.js";
import { deleteUnnamedTracks, undescribedTracksOf } from "./own-tracks.js";
import { deleteUserRows } from "./user-rows.js";

/**
 * Takes out what the recorded erasures of these ids cover, and the tracks and contexts that only those rows
 * named. Lock everything first.
 */
export async function removeUsers(writer: Writer, ids: string[]): Promise<void> {
  const erasures = await Erasures.of(writer, ids);
  const keys = await findKeys(writer, "users", ids);
  const tracks = new Set<number>();
  for (const [index, id] of ids.entries()) {
    for (const track of await undescribedTracksOf(writer, id, keys[index])) tracks.add(track);
    await writer.run("delete from listed_tracks where user_id = $1", [id]);
    if (keys[index] === UNKNOWN) continue;
    const hasLaterEvents = await deleteUserRows(writer, keys[index], erasures.until(id));
    if (hasLaterEvents) await erasures.noteLaterEvents(writer, [id]);
  }
  await deleteUnnamedTracks(writer, [...tracks]);
}
