import { eventRow } from "../../src/store/events/event-row.js";
import { listEvents } from "../../src/store/events/list-events.js";
import { latestOf } from "../../src/store/events/versions.js";

/** The events that count, as they were given. */
export function storedEvents(store) {
  return store.read(async (reader) => {
    const rows = [];
    for await (const { events, ids } of listEvents(reader, "counting"))
      for (const versions of events) rows.push(eventRow(latestOf(versions), ids));
    return rows;
  });
}
