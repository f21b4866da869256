import type { Reader } from "../store/db/reader.js";
import { type EventIds, eventRow } from "../store/events/event-row.js";
import type { Entry, StoredEvent } from "../store/events/event.js";
import { listEvents } from "../store/events/list-events.js";
import { latestOf, needsOrder, type Versions } from "../store/events/versions.js";

/** SQL for a source's name, in a query that is left-joined with `sources s`. Live writes have no row there. */
export const SOURCE_NAME = "coalesce(s.kind || ':' || s.fingerprint, 'live')";

/** The track is there even if it is null, so that every file has the columns that mark it as events. */
function exportedFields(event: StoredEvent, ids: EventIds): object {
  const row = eventRow(event, ids);
  const properties = Object.entries(row.properties).sort(([a], [b]) => (a < b ? -1 : 1));
  return {
    user_id: row.userId,
    track_id: row.trackId,
    timestamp: new Date(row.timestamp).toISOString(),
    event: row.name,
    ms_played: row.msPlayed ?? undefined,
    listened: row.listened ?? undefined,
    context: row.context ?? undefined,
    value: row.value ?? undefined,
    event_id: row.id ?? undefined,
    properties: properties.length === 0 ? undefined : Object.fromEntries(properties),
  };
}

/** An event as it counts, with its sources. If their order matters, it also lists what each of them said, oldest first. */
function lineOf(versions: Versions, ids: EventIds, sourceOf: (entry: Entry) => string): object {
  const latest = latestOf(versions);
  const said = (entry: Entry): object => ({
    ...exportedFields(entry, ids),
    reprise_sources: sourceOf(entry),
  });
  return {
    ...exportedFields(latest, ids),
    reprise_sources: [...new Set(versions.map(sourceOf))].sort().join(" "),
    reprise_versions: needsOrder(versions) ? JSON.stringify(versions.map(said)) : undefined,
  };
}

/** The events that count, or those that gave way to a fuller source, as the lines of an export. */
export function eventsThatAre(which: "counting" | "setAside") {
  return async function* (reader: Reader): AsyncGenerator<object[]> {
    const sources = await reader.rows<{ key: number; name: string }>(
      `select key, ${SOURCE_NAME} as name from sources s`,
    );
    const names = new Map(sources.map(({ key, name }) => [key, name]));
    for await (const { events, ids } of listEvents(reader, which))
      yield events.map((versions) => lineOf(versions, ids, ({ source }) => names.get(source) ?? "live"));
  };
}
