import { readUserEvents } from "./events/read-events.js";
import { findKeys, UNKNOWN } from "./keys.js";
import { userTables } from "./user-tables.js";
import type { Writer } from "./writer.js";

/** Removes a user from every table. Returns whether they existed. */
export async function eraseUser(writer: Writer, id: string): Promise<boolean> {
  await writer.lockUsers([id]);
  const [key] = await findKeys(writer, "users", [id]);
  if (key === UNKNOWN) return false;
  const events = (await readUserEvents(writer, [key])).flatMap((pair) => pair.events());
  for (const event of events) writer.tally.count(event, -1);
  writer.activeDays.count(events, -1);
  for (const table of await userTables(writer))
    await writer.run(`delete from ${table} where user_key = $1`, [key]);
  await writer.run("delete from users where key = $1", [key]);
  writer.changedUsers.add(key);
  writer.catalogChanged = true;
  return true;
}
