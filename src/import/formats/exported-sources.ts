import { EventBatch } from "../../store/events/event-batch.js";
import { addSpans } from "../../store/events/overlap/spans.js";
import { UNTRACED } from "../../store/events/sources/source.js";
import { restoreUntracedAccountPlays } from "../../store/events/sources/untraced-account-plays.js";
import { validEvent } from "../../store/events/valid-event.js";
import { reportAddition } from "../batch-intake.js";
import type { Format } from "../format.js";
import { rowsIntake } from "../rows-intake.js";
import { exportedEvents } from "./exported-events.js";
import { parseOrigin } from "./origins.js";

// What the store knows of sources and their overlap, as `reprise export` writes it.

const spotifySpans: Format = {
  name: "spotify-spans",
  required: ["user_id", "first_end", "last_end"],
  optional: ["reprise_source"],
  begin: () =>
    rowsIntake(
      (row) => ({
        userId: row.id("user_id"),
        first: row.requiredTime("first_end"),
        last: row.requiredTime("last_end"),
        origin: parseOrigin("reprise_source", row.text("reprise_source") ?? `exact:${UNTRACED}`),
      }),
      addSpans,
    ),
};

/** Only the exports of Reprise 0.1.0 have this table. */
const spotifyAccountPlays: Format = {
  name: "spotify-account-plays",
  required: ["user_id", "track_id", "account_end", "account_ms"],
  begin() {
    const batch = new EventBatch();
    return {
      add(row) {
        const msPlayed = row.count("account_ms") ?? row.missing("account_ms", "a number of milliseconds");
        const [userId, trackId] = [row.id("user_id"), row.id("track_id")];
        const timestamp = row.requiredTime("account_end") - msPlayed;
        batch.add(
          validEvent({ userId, trackId, timestamp, name: "play", msPlayed, listened: null, context: null }),
        );
        return undefined;
      },
      save: async (writer) => reportAddition(batch, await restoreUntracedAccountPlays(writer, batch)),
      close: () => batch.close(),
    };
  },
};

export const OVERLAP_FORMATS = [spotifySpans, exportedEvents, spotifyAccountPlays];
