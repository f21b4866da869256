import { EventBatch } from "../../../store/events/event-batch.js";
import { KNOWN_NAMES, isKnownName } from "../../../store/events/event-name.js";
import type { EventRow } from "../../../store/events/event-row.js";
import { validEvent } from "../../../store/events/valid-event.js";
import { batchIntake } from "../../intake/batch-intake.js";
import { EventTally } from "../../intake/event-tally.js";
import type { Intake } from "../../intake/intake.js";
import type { ImportOptions } from "../../options.js";
import { Refusal } from "../../refusal.js";
import type { Row } from "../../rows/row.js";
import type { Format } from "../format.js";
import { tableUser } from "../owners.js";
import { EVENT_FIELDS, eventFields, IGNORED_NAME, nameReader } from "./event-fields.js";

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
  const intake = batchIntake(batch, (row) => {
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
  // A user may well have a `kind`.
  aliases: { event: ["event_type"] },
  // With a play among them, the track's column has another name.
  recognizes: (sample) => !sample.some((row) => isKnownName(row.text("event") ?? "")),
};
