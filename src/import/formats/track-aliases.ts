import { addAliases, type TrackAlias } from "../../store/track-aliases.js";
import type { WriteReport } from "../../store/rows.js";
import { markDescribed } from "../../store/upsert-catalog.js";
import type { Writer } from "../../store/writer.js";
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
