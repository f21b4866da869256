import { spellingKey } from "../../../runtime/text/spelling-key.js";
import { InvalidField } from "../../../runtime/validation.js";
import { eventName } from "../../../store/events/event-name.js";
import type { EventRow, Properties } from "../../../store/events/event-row.js";
import { MOST_PROPERTIES } from "../../../store/events/valid-event.js";
import { jsonIn, Flattener } from "../../containers/flattener.js";
import type { ImportOptions } from "../../options.js";
import type { Row } from "../../rows/row.js";

/** What any table of events may have, beside the user, the track, the time and a play's outcome. */
export const EVENT_FIELDS = ["event", "context", "event_id", "value", "properties"];

/** A warehouse writes an object into delimited text as JSON. It is read as it would be in a JSON file. */
function parseProperties(json: string): Properties {
  const { columns, cells, fault } = new Flattener().row(jsonIn(json), 0);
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

export const IGNORED_NAME = "a name that --event ignores";

const PLAY = "play";
/** Bounds the memory, should the column hold something other than names. */
const NAMES_KEPT = 10_000;

/** The name under which an event is stored, after `--event`. Null for one that is ignored. */
function storedName(text: string, { event: renames = [] }: ImportOptions): string | null {
  const rename =
    renames.find(([from]) => from === text) ??
    renames.find(([from]) => spellingKey(from) === spellingKey(text));
  const name = rename?.[1] ?? text;
  return name === "" ? null : eventName("event", name);
}

/** A function that gives the name of each row's event: `play` if it has none, and null if `--event` ignores it. */
export function nameReader(options: ImportOptions): (row: Row) => string | null {
  const names = new Map<string, string | null>();
  const nameOfPlays = storedName(PLAY, options);
  return (row) => {
    const text = row.text("event") ?? PLAY;
    // Most rows are plays, and comparing is quicker than a look-up.
    if (text === PLAY) return nameOfPlays;
    let name = names.get(text);
    if (name === undefined) {
      // A substring keeps the whole chunk of the file alive, so what is kept is a copy.
      const copy = structuredClone(text);
      name = storedName(copy, options);
      if (names.size < NAMES_KEPT) names.set(copy, name);
    }
    return name;
  };
}
