import { EventTally } from "../../intake/event-tally.js";
import type { Intake } from "../../intake/intake.js";
import type { Row } from "../../rows/row.js";
import type { Format } from "../format.js";
import { ownerOf } from "../owners.js";
import { scrobbles } from "../services/scrobbles.js";
import { IMPOSSIBLE_DURATION, isPossibleDuration, ServiceLog } from "../services/service-log.js";
import { NO_SONG, readSong } from "../services/songs.js";
import { EVENT_FIELDS, eventFields, IGNORED_NAME, nameReader } from "./events.js";

// Logs from any source that name a song by its artist and title, as services do.

const SONG_LOG = {
  required: ["track", "artist", "timestamp"],
  aliases: {
    track: ["track_name"],
    artist: ["artist_name"],
    album: ["album_name"],
    timestamp: ["played_at", "datetime", "time", "date"],
    event: ["kind", "event_type"],
  },
};

const PLAY_FIELDS = ["ms_played", "listened"];

/** A table that has a `track_id` is one of events or of tracks, even if it also names its songs. */
function namesSongs(sample: Row[]): boolean {
  return !sample.some((row) => row.has("track_id"));
}

/** Where the first rows name users, a JSON record that leaves its user out is invalid, and not `--user`'s. */
function requiringUsers(sample: Row[], intake: Intake): Intake {
  if (!sample.some((row) => row.has("user_id"))) return intake;
  return {
    ...intake,
    add: (row) => (row.has("user_id") ? intake.add(row) : row.missing("user_id", "some text")),
  };
}

export const plays: Format = {
  ...SONG_LOG,
  name: "plays",
  telltale: PLAY_FIELDS,
  optional: ["album", ...EVENT_FIELDS, "user_id", "track_id"],
  takesProperties: true,
  recognizes: (sample) =>
    namesSongs(sample) && sample.some((row) => [...PLAY_FIELDS, "event"].some((field) => row.has(field))),
  begin(options, sample) {
    const [log, tally, nameOf] = [new ServiceLog(), new EventTally(), nameReader(options)];
    const intake = log.intake((row) => {
      const name = nameOf(row);
      if (name === null) return IGNORED_NAME;
      const song = readSong(row);
      if (!song) return NO_SONG;
      const msPlayed = row.count("ms_played");
      if (msPlayed !== null && !isPossibleDuration(msPlayed)) return IMPOSSIBLE_DURATION;
      const event = eventFields(row, ownerOf(row, options), name, song.id);
      log.add(event.userId, song, event);
      tally.count(event);
      return undefined;
    });
    return requiringUsers(sample, { ...intake, tally });
  },
};

/** A log that says nothing of how long each song was played. */
export const scrobbleTable: Format = {
  ...SONG_LOG,
  name: "scrobbles",
  optional: ["album", "user_id", "track_id"],
  recognizes: namesSongs,
  begin: (options, sample) => requiringUsers(sample, scrobbles(options, "timestamp")),
};
