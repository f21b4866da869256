import { InvalidField, validId } from "../../../runtime/validation.js";
import { type DescribedTrack, describeTracks } from "../../../store/catalog/describe-tracks.js";
import { AUDIO_FEATURES, type TrackRow } from "../../../store/catalog/rows.js";
import { tracksByAlias } from "../../../store/catalog/track-aliases.js";
import { validTrack } from "../../../store/catalog/valid-rows.js";
import type { WriteReport } from "../../../store/db/write-report.js";
import type { Writer } from "../../../store/db/writer.js";
import { tableIntake } from "../../intake/table-intake.js";
import { unlessInvalid, type Row } from "../../rows/row.js";
import type { Format } from "../format.js";
import { releaseDate } from "../tables/tracks.js";
import { songId, spotifyUri } from "./songs.js";

/** A listening history names only the first artist of a song, so that is the one in its id. */
function firstArtist(row: Row): string | null {
  const artists = row.text("artists");
  // Lists come as `A;B`, `A,B` or `['A', 'B']`; the comma within "Tyler, The Creator" has a space after it.
  const first =
    artists && (/^\[(['"])(.+?)\1[,\]]/.exec(artists)?.[2] ?? artists.split(/;|(?<!\\),(?![\s\d])/)[0]);
  return first?.replaceAll("\\,", ",").trim() || null;
}

const mostExceed = (values: number[], bound: number): boolean =>
  values.filter((value) => value > bound).length > values.length / 2;

/**
 * Whether each feature runs to 1, 100 or 1000. Most values decide, so that one stray 6.4 is an invalid row
 * and does not shrink the rest. The features are judged together, since one of them may be low throughout,
 * except that a column of fractions runs to 1 whatever the others do.
 */
function featureScales(sample: Row[]): number[] {
  const columns = AUDIO_FEATURES.map((feature) =>
    sample.map((row) => unlessInvalid(() => row.number(feature)) ?? 0).filter((value) => value > 0),
  );
  const isFractions = (values: number[]): boolean =>
    !mostExceed(values, 1) && !values.every(Number.isInteger);
  const scaled = columns.filter((values) => !isFractions(values));
  const anyExceeds = (bound: number): boolean => scaled.some((values) => mostExceed(values, bound));
  const scale = anyExceeds(100) ? 1000 : anyExceeds(1) ? 100 : 1;
  return columns.map((values) => (isFractions(values) ? 1 : scale));
}

function readFeatures(row: Row, scales: number[]): DescribedTrack {
  const [title, artist] = [row.text("track_name"), firstArtist(row)];
  const alias = spotifyUri(row.text("uri"));
  const id =
    title && artist
      ? songId(validId("artists", artist), title)
      : (alias ?? row.missing("uri", "a Spotify URI"));
  const track: TrackRow = {
    id,
    title,
    artist,
    album: row.text("album_name"),
    genre: row.text("genre")?.split(",")[0] ?? null,
    releaseDate: releaseDate(row),
  };
  AUDIO_FEATURES.forEach((feature, at) => {
    const value = row.number(feature);
    if (value !== null && (value < 0 || value > scales[at]))
      throw new InvalidField(feature, value, `0 to ${scales[at]}, like the rest of its column`);
    track[feature] = value === null ? null : value / scales[at];
  });
  return { ...validTrack(track), aliases: alias ? [alias] : [] };
}

/** A row goes to the tracks that already have its URI, whatever they are called, or else to a track of its own. */
async function saveFeatures(writer: Writer, rows: DescribedTrack[]): Promise<WriteReport> {
  const uris = rows.flatMap(({ aliases }) => aliases);
  const known = await tracksByAlias(writer, uris);
  const joined = rows.flatMap((row) => (known.get(row.aliases[0]) ?? [row.id]).map((id) => ({ ...row, id })));
  const stored = Math.min((await describeTracks(writer, joined, "catalog")).stored, rows.length);
  return { stored, duplicates: rows.length - stored };
}

/** Exportify's tables, Kaggle's and those of Spotify's API. */
export const audioFeatures: Format = {
  name: "audio-features",
  isService: true,
  required: ["uri", ...AUDIO_FEATURES],
  optional: ["track_name", "artists", "album_name", "genre", "release_date", "track_id"],
  aliases: {
    uri: ["track_uri", "spotify_track_uri", "spotify_id", "id", "track_id"],
    track_name: ["name"],
    artists: ["Artist Name(s)", "artist_name", "track_artist"],
    album_name: ["album", "track_album_name"],
    genre: ["track_genre", "genres"],
    release_date: ["album_release_date"],
  },
  // A track_id with no names beside it is the user's own id, and the table is a tracks table.
  recognizes: (sample) =>
    sample.some(
      (row) =>
        spotifyUri(row.text("uri")) !== null &&
        (!row.has("track_id") || (row.has("track_name") && row.has("artists"))),
    ),
  begin(_, sample) {
    const scales = featureScales(sample);
    return tableIntake((row) => readFeatures(row, scales), saveFeatures);
  },
};
