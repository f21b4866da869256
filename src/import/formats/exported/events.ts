import { InvalidField, LONGEST_LABEL, validId } from "../../../runtime/validation.js";
import { stageBatch } from "../../../store/events/add-batch.js";
import { RESTORE } from "../../../store/events/edits.js";
import { EventBatch } from "../../../store/events/event-batch.js";
import type { EventRow } from "../../../store/events/event-row.js";
import { addSpans } from "../../../store/events/overlap/spans.js";
import { type Origin, SOURCE_KINDS, UNTRACED } from "../../../store/events/sources/source.js";
import { restoreUntracedAccountPlays } from "../../../store/events/sources/untraced-account-plays.js";
import { validEvent } from "../../../store/events/valid-event.js";
import { itemsOf, Flattener } from "../../containers/flattener.js";
import { inTwoSteps, reportAddition } from "../../intake/event-intake.js";
import { tableIntake } from "../../intake/table-intake.js";
import { Refusal } from "../../refusal.js";
import { Layout } from "../../rows/layout.js";
import { Row } from "../../rows/row.js";
import type { Format } from "../format.js";
import { EVENT_FIELDS, readEvent } from "../tables/events.js";

const SOURCES = "reprise_sources";
const VERSIONS = "reprise_versions";

const CANNOT_BE_UNDONE =
  "an export's events go back under the imports that they came from, so remove those files; " +
  "only an export that was imported with --kind events can itself be removed";

const ORIGIN = new RegExp(`^(\\w+):([\\da-f]{32}|${UNTRACED})$`);

/** A source as an export names it: `live`, or its kind and fingerprint, as in `exact:0f3a…`. */
function parseOrigin(field: string, text: string): Origin {
  if (text === "live") return text;
  const [, name, fingerprint] = ORIGIN.exec(text) ?? [];
  const kind = SOURCE_KINDS.find((known) => known === name);
  if (!kind) throw new InvalidField(field, text, "a source as `reprise export` names it");
  return { kind, fingerprint };
}

/** A name is taken as it stands, since an export spells each in one way only. */
function readExportedEvent(row: Row): EventRow {
  const name = validId("event", row.text("event") ?? "play", LONGEST_LABEL);
  return validEvent(readEvent(row, row.id("user_id"), name));
}

/** What each source said of a row's event, oldest first. Where they all agree, that is just the row itself. */
function versionsOf(row: Row): Row[] {
  const json = row.text(VERSIONS);
  if (json === null) return [row];
  const versions = itemsOf(json).map((version) => new Flattener().row(version, 0));
  if (versions.length === 0 || versions.some(({ fault }) => fault))
    throw new InvalidField(VERSIONS, json, "a list of events as `reprise export` writes it");
  return versions.map(
    ({ columns, cells }) => new Row(cells, new Layout(columns, exportedEvents, {}), row.context),
  );
}

/** Events as `reprise export` writes them. They go back under their sources, so that those can still be undone. */
export const exportedEvents: Format = {
  name: "exported-events",
  required: ["user_id", "track_id", "timestamp", SOURCES],
  telltale: ["ms_played", "listened"],
  optional: [...EVENT_FIELDS, VERSIONS],
  takesProperties: true,
  // A format with `recognizes` is never offered as a near match, so ordinary events are not told that they lack this
  // column.
  recognizes: (sample) => sample.some((row) => row.has(SOURCES)),
  begin() {
    const batch = new EventBatch();
    const origins: Origin[] = [];
    const numbers = new Map<string, number>();

    /** The source's place in `origins`. */
    function numberOf(name: string): number {
      if (!numbers.has(name)) numbers.set(name, origins.push(parseOrigin(SOURCES, name)) - 1);
      return numbers.get(name) ?? 0;
    }

    return {
      add(row) {
        const entries = versionsOf(row).flatMap((version) => {
          const event = readExportedEvent(version);
          const sources = version.text(SOURCES) ?? version.missing(SOURCES, "its sources");
          return sources.split(" ").map((name) => ({ event, source: numberOf(name) }));
        });
        entries.forEach(({ event, source }, at) =>
          at < entries.length - 1 ? batch.addEarlierVersion(event, source) : batch.add(event, source),
        );
        return undefined;
      },
      ...inTwoSteps(async (writer, onProgress) => {
        const finish = await stageBatch(writer, batch, { origins, edit: RESTORE, onProgress });
        return async () => reportAddition(batch, await finish());
      }),
      remove: () => Promise.reject(new Refusal(CANNOT_BE_UNDONE)),
      close: () => batch.close(),
    };
  },
};

/** The periods of time that each extended history covers. */
export const spotifySpans: Format = {
  name: "spotify-spans",
  required: ["user_id", "first_end", "last_end"],
  optional: ["reprise_source"],
  begin: () =>
    tableIntake(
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
export const spotifyAccountPlays: Format = {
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
