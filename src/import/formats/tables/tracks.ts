import { AUDIO_FEATURES, type TrackRow } from "../../../store/catalog/rows.js";
import { addAliases } from "../../../store/catalog/track-aliases.js";
import { upsertTracks } from "../../../store/catalog/upsert-catalog.js";
import { validTrack } from "../../../store/catalog/valid-rows.js";
import type { WriteReport } from "../../../store/db/write-report.js";
import type { Writer } from "../../../store/db/writer.js";
import { largeTableIntake } from "../../intake/table-intake.js";
import type { Row } from "../../rows/row.js";
import type { Format } from "../format.js";
import { spotifyUri } from "../services/songs.js";

const TEXT_FIELDS = ["title", "artist", "album", "genre"] as const;

function readTrack(row: Row): TrackRow {
  const track: TrackRow = { id: row.id("track_id"), attributes: row.attributes() };
  for (const field of TEXT_FIELDS) if (row.has(field)) track[field] = row.text(field);
  for (const feature of AUDIO_FEATURES) if (row.has(feature)) track[feature] = row.number(feature);
  if (row.has("release_date")) track.releaseDate = releaseDate(row);
  return validTrack(track);
}

/** Where the ids are Spotify's, the features also reach the tracks of a Spotify history. */
async function saveTracks(writer: Writer, rows: TrackRow[]): Promise<WriteReport> {
  const report = await upsertTracks(writer, rows);
  const aliases = rows.flatMap((row) => {
    const alias = AUDIO_FEATURES.some((feature) => row[feature] != null) && spotifyUri(row.id);
    return alias ? [{ trackId: row.id, alias }] : [];
  });
  await addAliases(writer, aliases);
  return report;
}

export const tracks: Format = {
  name: "tracks",
  required: ["track_id"],
  optional: [...TEXT_FIELDS, "release_date", ...AUDIO_FEATURES],
  keepsOthers: true,
  begin: () => largeTableIntake(readTrack, saveTracks),
};

/** Catalogs often know only the year or the month, which then stands for its first day; 0000 is unknown. */
export function releaseDate(row: Row): string | null {
  const partial = /^(\d{4})(?:-(0[1-9]|1[0-2])|[.,]0)?$/.exec(row.value("release_date") ?? "");
  if (!partial) return row.date("release_date");
  return partial[1] === "0000" ? null : `${partial[1]}-${partial.at(2) ?? "01"}-01`;
}
