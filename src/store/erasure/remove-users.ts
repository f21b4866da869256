import { findKeys, UNKNOWN } from "../catalog/keys.js";
import { NO_IMPORT } from "../db/importing/reservations.js";
import type { Writer } from "../db/writer.js";
import { LooseKeys } from "../events/loose-keys.js";
import { unpackEntries } from "../events/packed-rows.js";
import { rowsInRange } from "../events/read-rows.js";
import { Erasures } from "./erasures.js";
import { deleteUnnamedTracks, takeUndescribedTracks } from "./own-tracks.js";
import { deleteUserRows } from "./user-rows.js";

/**
 * Takes out what the recorded erasures of these ids cover, and the tracks, contexts, names and values that only
 * those rows had. Lock everything first.
 */
export async function removeUsers(writer: Writer, ids: string[]): Promise<void> {
  const erasures = await Erasures.of(writer, ids);
  const keys = await findKeys(writer, "users", ids);
  const tracks = new Set<number>();
  const looseKeys = new LooseKeys();
  for (const [index, id] of ids.entries()) {
    const [user, until] = [keys[index], erasures.until(id)];
    const rows = await rowsInRange(writer, { first: user, last: user });
    const entries = rows.flatMap(({ packed }) => unpackEntries(user, packed));
    for (const entry of entries) looseKeys.add(entry);
    for (const track of await takeUndescribedTracks(writer, id, entries)) tracks.add(track);
    if (user !== UNKNOWN) await deleteUserRows(writer, user, until);
    if (entries.some(({ at }) => at > until)) await erasures.noteLaterEvents(writer, [id]);
  }
  await deleteUnnamedTracks(writer, [...tracks]);
  await looseKeys.deleteUnused(writer, { isLocked: true });
  // An import that is under way clears the rest as it ends.
  await writer.run(
    `delete from reserved_keys where ${NO_IMPORT} or (keyed_table = 'users' and id = any($1))`,
    [ids],
  );
  writer.changes.erasure = true;
}
