import { DAY } from "../../runtime/calendar.js";
import type { Store } from "../../store/db/store.js";
import type { FileListing } from "../../store/events/sources/past-imports.js";
import { lastUntracedImport, readUntracedImport } from "../../store/events/sources/untraced-imports.js";
import type { EventTally } from "../intake/event-tally.js";
import type { ImportOptions } from "../options.js";
import { Refusal } from "../refusal.js";

/**
 * Version 0.1.0 did not read `value` or `event_id`, so a row that has either now gives a different event than it did
 * then. This refuses a file which that version imported, and returns a warning for any other whose events it may have
 * stored.
 */
export async function checkFirstReading(
  store: Store,
  listing: FileListing,
  { earliestWith }: EventTally,
  { remove }: ImportOptions,
): Promise<string | undefined> {
  const found = Object.entries(earliestWith).filter(([, time]) => time < Infinity);
  if (found.length === 0) return undefined;
  const [same, last] = await store.read(
    async (reader) => [await readUntracedImport(reader, listing), await lastUntracedImport(reader)] as const,
  );
  const fields = found.map(([field]) => field).join(" and ");
  const ignoring = found.map(([field]) => `--map ${field}=`).join(" ");
  if (same && !same.wasRemoved)
    throw new Refusal(
      `version 0.1.0 imported it without its ${fields}, so it now gives other events than those in the store. ` +
        `To read it as it was read then, pass ${ignoring}. To store it with its ${fields}, ` +
        `first take it out with --remove ${ignoring}`,
    );
  if (same || remove || last === null) return undefined;
  // A time may be a day ahead of the clock.
  if (found.every(([, time]) => time > last.getTime() + DAY)) return undefined;
  return (
    `version 0.1.0 did not read ${fields}, so any of these events that it stored from another file are now there twice; ` +
    `if so, undo this with --remove and pass ${ignoring}`
  );
}
