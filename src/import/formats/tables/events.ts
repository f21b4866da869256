import { spellingKey } from "../../../runtime/text/spelling-key.js";
import { InvalidField } from "../../../runtime/validation.js";
import { EventBatch } from "../../../store/events/event-batch.js";
import { KNOWN_NAMES, isKnownName, eventName } from "../../../store/events/event-name.js";
import type { EventRow, Properties } from "../../../store/events/event-row.js";
import { validEvent, MOST_PROPERTIES } from "../../../store/events/valid-event.js";
import { jsonIn, Flattener } from "../../containers/flattener.js";
import { eventIntake } from "../../intake/event-intake.js";
import { EventTally } from "../../intake/event-tally.js";
import type { Intake } from "../../intake/intake.js";
import type { ImportOptions } from "../../options.js";
import { Refusal } from "../../refusal.js";
import type { Row } from "../../rows/row.js";
import type { Format } from "../format.js";
import { tableUser } from "../owners.js";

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

/**
 * A row's event, not yet validated. The user, the name and the track are passed in, as each format finds them in its
 * own way.
 */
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
      // In V8 a substring keeps the whole chunk of the file alive, so the cache keeps a copy.
      const copy = structuredClone(text);
      name = storedName(copy, options);
      if (names.size < NAMES_KEPT) names.set(copy, name);
    }
    return name;
  };
}

/** A row's event, before `validEvent`. */
export function readEvent(row: Row, userId: string, name: string): EventRow {
  const trackId = KNOWN_NAMES.includes(name) ? row.idText("track_id") : row.optionalId("track_id");
  return eventFields(row, userId, name, trackId);
}

function begin(options: ImportOptions, sample: Row[]): Intake {
  if (
    sample.length > 0 &&
    !sample.some((row) => row.has("ms_played") || row.has("listened") || row.has("event"))
  )
    throw new Refusal(
      "plays need an ms_played or a listened column; name it with --map COLUMN=ms_played, and if it holds seconds, add --duration-unit seconds",
    );
  const [userOf, nameOf] = [tableUser(options, sample), nameReader(options)];
  const [batch, tally] = [new EventBatch(), new EventTally()];
  const intake = eventIntake(batch, (row) => {
    const name = nameOf(row);
    if (name === null) return IGNORED_NAME;
    const event = readEvent(row, userOf(row), name);
    batch.add(validEvent(event));
    tally.count(event);
    return undefined;
  });
  return { ...intake, tally };
}

export const events: Format = {
  name: "events",
  required: ["user_id", "track_id", "timestamp"],
  telltale: ["ms_played", "listened"],
  optional: EVENT_FIELDS,
  aliases: { event: ["kind", "event_type"] },
  takesUser: true,
  takesProperties: true,
  begin,
};

/** Events that need no track, such as purchases. Only their column of names tells them from users. */
export const tracklessEvents: Format = {
  ...events,
  required: ["user_id", "timestamp", "event"],
  telltale: [],
  optional: ["track_id", "ms_played", "listened", ...EVENT_FIELDS.filter((field) => field !== "event")],
  // `kind` is no alias here, because a table of users may well have such a column.
  aliases: { event: ["event_type"] },
  // A known name such as `play` needs a track, so a file that has one must have misnamed its track's column.
  recognizes: (sample) => !sample.some((row) => isKnownName(row.text("event") ?? "")),
};
