import { type ListedTrack, addListedTracks } from "../../../store/catalog/listed-tracks.js";
import type { Writer } from "../../../store/db/writer.js";
import type { Saved } from "../../intake/intake.js";
import { tableIntake } from "../../intake/table-intake.js";
import type { ImportOptions } from "../../options.js";
import type { Row } from "../../rows/row.js";
import type { Format } from "../format.js";
import { ownerOf } from "../owners.js";
import { IMPOSSIBLE_DURATION, isPossibleDuration, ServiceLog } from "./service-log.js";
import { NO_SONG, readSong, type Song, Songs } from "./songs.js";

/** `StreamingHistory*.json`. Its podcasts cannot be told from songs, and stay. */
export const spotifyAccount: Format = {
  name: "spotify-account",
  isService: true,
  required: ["endTime", "msPlayed", "artist", "track"],
  optional: ["user_id"],
  aliases: { artist: ["artistName"], track: ["trackName"] },
  begin(options) {
    const log = new ServiceLog(() => ({ kind: "account" }));
    return log.intake((row) => {
      const endedAt = row.requiredTime("endTime");
      const song = readSong(row);
      if (!song) return NO_SONG;
      const msPlayed = row.count("msPlayed") ?? row.missing("msPlayed", "a number of milliseconds");
      if (!isPossibleDuration(msPlayed)) return IMPOSSIBLE_DURATION;
      log.add(ownerOf(row, options), song, { timestamp: endedAt - msPlayed, msPlayed });
      return undefined;
    });
  },
};

export const spotifyPlaylists: Format = {
  name: "spotify-playlists",
  isService: true,
  nesting: ["playlists", "items"],
  required: ["track", "artist", "addedDate"],
  optional: ["album", "uri", "user_id"],
  aliases: {
    track: ["track.trackName"],
    artist: ["track.artistName"],
    album: ["track.albumName"],
    uri: ["track.trackUri"],
  },
  begin(options) {
    const log = new ServiceLog();
    return log.intake((row) => {
      const song = readSong(row);
      if (!song) return NO_SONG;
      const timestamp = row.time("addedDate");
      if (timestamp === null) return "no date";
      log.add(ownerOf(row, options), song, { timestamp, name: "playlist_add" });
      return undefined;
    });
  },
};

type LibraryRow = ListedTrack & { song: Song };

function readLibraryRow(row: Row, options: ImportOptions): LibraryRow | string {
  const song = readSong(row);
  return song ? { userId: ownerOf(row, options), trackId: song.id, song } : NO_SONG;
}

async function saveLibrary(writer: Writer, library: LibraryRow[]): Promise<Saved> {
  const { rows, erased } = await addListedTracks(writer, library);
  const songs = new Songs();
  for (const { song } of rows) songs.add(song);
  const { stored } = await songs.save(writer);
  return { stored, duplicates: rows.length - stored, erased };
}

/** The library does not say when a track was saved, so it gives tracks and no events. */
export const spotifyLibrary: Format = {
  name: "spotify-library",
  isService: true,
  nesting: ["tracks"],
  required: ["artist", "track"],
  optional: ["album", "uri", "user_id"],
  // With more columns, such as a time, it is some other table. Older libraries have no URIs, but are JSON.
  recognizes: (sample) =>
    sample.every((row) => row.others().length === 0 && (row.has("uri") || !row.context.separator)),
  begin: (options) => tableIntake((row) => readLibraryRow(row, options), saveLibrary),
};
