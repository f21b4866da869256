import { validId } from "../../runtime/validation.js";
import { type DescribedTrack, describeTracks } from "../../store/catalog/describe-tracks.js";
import { findKeys, UNKNOWN } from "../../store/catalog/keys.js";
import { type ListedTrack, addListedTracks } from "../../store/catalog/listed-tracks.js";
import { validTrack } from "../../store/catalog/valid-rows.js";
import type { Writer } from "../../store/db/writer.js";
import type { Format, Saved } from "../format.js";
import type { Row } from "../row.js";
import { rowsIntake } from "../rows-intake.js";

// What the store knows of the tracks that only users' rows brought, as `reprise export` writes it.

function readListing(row: Row): ListedTrack {
  return { userId: row.id("listed_by"), trackId: row.id("listed_track") };
}

export const listedTracks: Format = {
  name: "listed-tracks",
  required: ["listed_by", "listed_track"],
  begin: () => rowsIntake(readListing, addListedTracks),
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
  const keys = await findKeys(
    writer,
    "tracks",
    rows.map(({ id }) => id),
  );
  const known = rows.filter((_, index) => keys[index] !== UNKNOWN);
  const report = await describeTracks(writer, known, "listening");
  return { ...report, leftOut: { "its track is not in the store": rows.length - known.length } };
}

/** A row for each alias of a track, or one if it has none. */
export const trackNames: Format = {
  name: "track-names",
  required: ["named_track"],
  optional: ["title", "artist", "album", "alias"],
  begin: () => rowsIntake(readNames, saveNames),
};
