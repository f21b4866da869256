import { parseExactly } from "../../runtime/text/exact-json.js";
import { InvalidField } from "../../runtime/validation.js";
import type { EventRow, Properties } from "../../store/events/event-row.js";
import { MOST_PROPERTIES } from "../../store/events/valid-event.js";
import { Flattener } from "../containers/flattener.js";
import type { Row } from "../row.js";

/** What any table of events may have, beside the user, the track, the time and a play's outcome. */
export const EVENT_FIELDS = ["event", "context", "event_id", "value", "properties"];

/** A warehouse writes an object into delimited text as JSON. It is read as it would be in a JSON file. */
function parseProperties(json: string): Properties {
  let parsed: unknown;
  try {
    parsed = parseExactly(json);
  } catch {
    // It is refused below, as any other text is.
  }
  const { columns, cells, fault } = new Flattener().row(parsed, 0);
  if (fault)
    throw new InvalidField(
      "properties",
      json,
      `a JSON object of at most ${MOST_PROPERTIES} names and values`,
    );
  return Object.fromEntries(columns.map((name, at) => [name, cells[at]]));
}

function readProperties(row: Row): Properties | undefined {
  const json = row.value("properties");
  return json === null ? row.properties() : { ...parseProperties(json), ...row.properties() };
}

/** A row's event as it stands, before `validEvent`. Who did what with which track is for the format to say. */
export function eventFields(row: Row, userId: string, name: string, trackId: string | null): EventRow {
  return {
    userId,
    trackId,
    timestamp: row.time("timestamp") ?? row.missing("timestamp", "a time"),
    name,
    msPlayed: row.count("ms_played"),
    listened: row.boolean("listened"),
    context: row.text("context"),
    value: row.number("value"),
    id: row.optionalId("event_id"),
    properties: readProperties(row),
  };
}
