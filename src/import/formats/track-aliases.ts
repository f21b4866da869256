import { addAliases, type TrackAlias } from "../../store/catalog/track-aliases.js";
import { markDescribed } from "../../store/catalog/upsert-catalog.js";
import type { WriteReport } from "../../store/db/write-report.js";
import type { Writer } from "../../store/db/writer.js";
import type { Format } from "../format.js";
import { rowsIntake } from "../rows-intake.js";

async function saveAliases(writer: Writer, rows: TrackAlias[]): Promise<WriteReport> {
  const report = await addAliases(writer, rows);
  await markDescribed(
    writer,
    rows.map(({ trackId }) => trackId),
  );
  return report;
}

/** Tracks' Spotify URIs, as `reprise export` writes them. */
export const trackAliases: Format = {
  name: "track-aliases",
  required: ["track_id", "track_alias"],
  begin: () =>
    rowsIntake((row) => ({ trackId: row.id("track_id"), alias: row.id("track_alias") }), saveAliases),
};
