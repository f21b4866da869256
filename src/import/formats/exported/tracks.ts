import { validId } from "../../../runtime/validation.js";
import { type DescribedTrack, describeTracks } from "../../../store/catalog/describe-tracks.js";
import { findKeys, UNKNOWN } from "../../../store/catalog/keys.js";
import { type ListedTrack, addListedTracks } from "../../../store/catalog/listed-tracks.js";
import { addAliases, type TrackAlias } from "../../../store/catalog/track-aliases.js";
import { markDescribed } from "../../../store/catalog/upsert-catalog.js";
import { validTrack } from "../../../store/catalog/valid-rows.js";
import type { WriteReport } from "../../../store/db/write-report.js";
import type { Writer } from "../../../store/db/writer.js";
import type { Saved } from "../../intake/intake.js";
import { tableIntake } from "../../intake/table-intake.js";
import type { Row } from "../../rows/row.js";
import type { Format } from "../format.js";

// What the store knows of the tracks that only users' rows brought, as `reprise export` writes it.

function readListing(row: Row): ListedTrack {
  return { userId: row.id("listed_by"), trackId: row.id("listed_track") };
}

export const listedTracks: Format = {
  name: "listed-tracks",
  required: ["listed_by", "listed_track"],
  begin: () => tableIntake(readListing, addListedTracks),
};

function readNames(row: Row): DescribedTrack {
  const [title, artist, album, alias] = ["title", "artist", "album", "alias"].map((field) => row.text(field));
  return {
    ...validTrack({ id: row.id("named_track"), title, artist, album }),
    aliases: alias === null ? [] : [validId("alias", alias)],
  };
}

/** It creates no track, since the rows that brought one may have been left out as erased. */
async function saveNames(writer: Writer, rows: DescribedTrack[]): Promise<Saved> {
  await writer.holdOffErasure();
  const ids = rows.map(({ id }) => id);
  const keys = await findKeys(writer, "tracks", ids);
  const known = rows.filter((_, index) => keys[index] !== UNKNOWN);
  const report = await describeTracks(writer, known, "listening");
  return { ...report, leftOut: { "its track is not in the store": rows.length - known.length } };
}

/** A row for each alias of a track, or one if it has none. */
export const trackNames: Format = {
  name: "track-names",
  required: ["named_track"],
  optional: ["title", "artist", "album", "alias"],
  begin: () => tableIntake(readNames, saveNames),
};

async function saveAliases(writer: Writer, rows: TrackAlias[]): Promise<WriteReport> {
  const report = await addAliases(writer, rows);
  const ids = rows.map(({ trackId }) => trackId);
  await markDescribed(writer, ids);
  return report;
}

/** Tracks' Spotify URIs, as `reprise export` writes them. */
export const trackAliases: Format = {
  name: "track-aliases",
  required: ["track_id", "track_alias"],
  begin: () =>
    tableIntake((row) => ({ trackId: row.id("track_id"), alias: row.id("track_alias") }), saveAliases),
};
