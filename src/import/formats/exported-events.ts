import { EventBatch } from "../../store/events/event-batch.js";
import { type EventRow, KNOWN_NAMES } from "../../store/rows.js";
import { type Origin, restoreEntries } from "../../store/sources/restore-entries.js";
import { InvalidField, validEvent } from "../../store/validation.js";
import { reportAddition } from "../batch-intake.js";
import type { Format } from "../format.js";
import { Refusal } from "../refusal.js";
import type { Row } from "../row.js";
import { readEvent } from "./events.js";
import { parseOrigin } from "./origins.js";

const SOURCES = "reprise_sources";

const CANNOT_BE_UNDONE =
  "an export's events go back under the imports that they came from, so remove those files; " +
  "only an export that was imported with --kind events can itself be removed";

/** An export spells each kind of event in one way only. */
function readExportedEvent(row: Row): EventRow {
  const name = row.text("event") ?? "play";
  if (!KNOWN_NAMES.includes(name)) throw new InvalidField("event", name, `one of ${KNOWN_NAMES.join(", ")}`);
  return validEvent(readEvent(row, row.id("user_id"), name));
}

/** Events with the sources that hold each, as `reprise export` writes them. */
export const exportedEvents: Format = {
  name: "exported-events",
  required: ["user_id", "track_id", "timestamp", SOURCES],
  telltale: ["ms_played", "listened"],
  optional: ["event", "context"],
  // Only its own column marks a file as an export, so no other is told that it nearly is one.
  recognizes: (sample) => sample.some((row) => row.has(SOURCES)),
  begin() {
    const batch = new EventBatch();
    const origins: Origin[][] = [];
    const positions = new Map<string, number>();

    function positionOf(names: string): number {
      const known = positions.get(names);
      if (known !== undefined) return known;
      const position = origins.push(names.split(" ").map((name) => parseOrigin(SOURCES, name))) - 1;
      positions.set(names, position);
      return position;
    }

    return {
      add(row) {
        batch.add(
          readExportedEvent(row),
          positionOf(row.text(SOURCES) ?? row.missing(SOURCES, "its sources")),
        );
        return undefined;
      },
      save: async (writer, onProgress) =>
        reportAddition(batch, await restoreEntries(writer, batch, origins, onProgress)),
      remove: () => Promise.reject(new Refusal(CANNOT_BE_UNDONE)),
      close: () => batch.close(),
    };
  },
};
