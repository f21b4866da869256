import { findKeys, UNKNOWN } from "../catalog/keys.js";
import type { Writer } from "../db/writer.js";
import { hideErasedInImports } from "../events/sources/past-imports.js";
import { Erasures } from "./erasures.js";
import { removeUsers } from "./remove-users.js";
import { recordErasure } from "./save-erasures.js";
import { latestTimeOf } from "./user-rows.js";

/**
 * Removes a user from every table, and keeps their past out from now on. That holds for an id that is not
 * there too, since its rows may still be on the way. Returns whether they existed.
 */
export async function eraseUser(writer: Writer, id: string): Promise<boolean> {
  await writer.lockEverything();
  const [key] = await findKeys(writer, "users", [id]);
  const earlier = await Erasures.of(writer, [id]);
  // A sender's fast clock dates rows ahead of ours, and those must stay out as well.
  await recordErasure(writer, id, Math.max(Date.now(), await latestTimeOf(writer, key), earlier.until(id)));
  await removeUsers(writer, [id]);
  await hideErasedInImports(writer, [id], "theirs");
  return key !== UNKNOWN;
}
