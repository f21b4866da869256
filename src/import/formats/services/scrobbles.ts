import type { Intake } from "../../intake/intake.js";
import type { ImportOptions } from "../../options.js";
import type { Format } from "../format.js";
import { ownerOf } from "../owners.js";
import { ServiceLog } from "./service-log.js";
import { NO_SONG, readSong } from "./songs.js";

/** Last.fm dates a scrobble whose time it has lost to the first days of 1970. */
const LOST_TIME = /^\d{1,6}$|\b1970\b/;

/** A scrobble is a listen: these services never record a skip. */
export function scrobbles(options: ImportOptions, timeField: string): Intake {
  const log = new ServiceLog(() => ({ kind: "scrobble" }));
  return log.intake((row) => {
    const song = readSong(row);
    if (!song) return NO_SONG;
    const timestamp = LOST_TIME.test(row.text(timeField) ?? "") ? null : row.time(timeField);
    if (timestamp === null) return "no date";
    log.add(ownerOf(row, options), song, { timestamp, listened: true });
    return undefined;
  });
}

/** One person's scrobbles, as the usual export tools write them. */
export const lastfm: Format = {
  name: "lastfm",
  isService: true,
  required: ["artist", "track", "uts"],
  optional: ["album", "user_id"],
  aliases: { uts: ["utc_time"] },
  impliedHeader: {
    columns: ["artist", "album", "track", "utc_time"],
    matches: (cells) => /^\d\d? [a-z]{3} \d{4},? \d\d:\d\d$/i.test(cells[3]),
  },
  begin: (options) => scrobbles(options, "uts"),
};

/** Celma's Last.fm-1K data set, which holds many users. */
export const lastfm1k: Format = {
  name: "lastfm-1k",
  isService: true,
  required: ["scrobbled_at", "artist", "track"],
  optional: ["user_id"],
  impliedHeader: {
    columns: ["user_id", "scrobbled_at", "artist_mbid", "artist", "track_mbid", "track"],
    matches: (cells) => /^\d{4}-\d\d-\d\d[T ]/.test(cells[1]) && /^[\da-f-]{36}$/.test(cells[2]),
  },
  begin: (options) => scrobbles(options, "scrobbled_at"),
};

export const listenBrainz: Format = {
  name: "listenbrainz",
  isService: true,
  required: ["listened_at", "track", "artist"],
  optional: ["album", "uri", "user_id"],
  aliases: {
    track: ["track_metadata.track_name"],
    artist: ["track_metadata.artist_name"],
    album: ["track_metadata.release_name"],
    uri: ["track_metadata.additional_info.spotify_id"],
  },
  begin: (options) => scrobbles(options, "listened_at"),
};
