import { EventBatch } from "../../store/events/event-batch.js";
import type { EventRow } from "../../store/rows.js";
import { validEvent } from "../../store/validation.js";
import { batchIntake } from "../batch-intake.js";
import type { Format } from "../format.js";
import { Refusal } from "../refusal.js";
import type { Row } from "../row.js";
import { eventName } from "./event-name.js";
import { tableUser } from "./table-user.js";

export function readEvent(row: Row, userId: string): EventRow {
  return validEvent({
    userId,
    trackId: row.id("track_id"),
    timestamp: row.time("timestamp") ?? row.missing("timestamp", "a time"),
    name: eventName(row.text("event")),
    msPlayed: row.count("ms_played"),
    listened: row.boolean("listened"),
    context: row.text("context"),
  });
}

export const events: Format = {
  name: "events",
  required: ["user_id", "track_id", "timestamp"],
  telltale: ["ms_played", "listened"],
  optional: ["event", "context"],
  aliases: { event: ["kind", "event_type"] },
  takesUser: true,
  begin(options, sample) {
    if (
      sample.length > 0 &&
      !sample.some((row) => row.has("ms_played") || row.has("listened") || row.has("event"))
    )
      throw new Refusal(
        "plays need an ms_played or a listened column; name it with --map COLUMN=ms_played, and if it holds seconds, add --duration-unit seconds",
      );
    const userOf = tableUser(options, sample);
    const batch = new EventBatch();
    return batchIntake(batch, (row) => {
      batch.add(readEvent(row, userOf(row)));
      return undefined;
    });
  },
};
