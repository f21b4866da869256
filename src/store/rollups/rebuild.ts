import { EntryUpdate } from "../events/entry-update.js";
import { eventsThatCount } from "../events/event.js";
import { readUserEntries } from "../events/read-events.js";
import { inSlices } from "../in-slices.js";
import { Overlap } from "../overlap/overlap.js";
import type { Writer } from "../writer.js";
import { RollupUpdate } from "./rollup-update.js";

const USERS_AT_ONCE = 200;

/** Decides again which entries give way, and recomputes every rollup and total. Readers see the old ones until it commits. */
export async function rebuild(
  writer: Writer,
  onProgress?: (done: number, users: number) => void,
): Promise<void> {
  await writer.lockUsers("everyone");
  await writer.run("delete from histories");
  await writer.run("delete from user_weeks");
  await writer.run("delete from active_days");
  const users = (await writer.rows<{ key: number }>("select key from users order by key")).map(
    ({ key }) => key,
  );
  for (const some of inSlices(users, USERS_AT_ONCE)) {
    const rollups = new RollupUpdate(0, writer.activeDays);
    const overlap = await Overlap.of(writer, some);
    const moves = new EntryUpdate();
    for (const pair of await readUserEntries(writer, some)) {
      const entries = pair.entries();
      moves.place(entries, overlap.entriesToSetAside(entries));
      const events = eventsThatCount(entries);
      for (const event of events) writer.tally.count(event, 1);
      rollups.recompute(pair, [], events);
    }
    await moves.save(writer);
    await rollups.finish(writer);
    await rollups.save(writer);
    onProgress?.(users.indexOf(some[0]) + some.length, users.length);
  }
  writer.changes.everything = true;
  await writer.run(
    "update store set events = 0, listens = 0, skips = 0, first_event_at = null, last_event_at = null",
  );
  await writer.run("update contexts set events = 0");
}
