import type { Format } from "../format.js";
import type { Row } from "../row.js";
import { unixTime } from "../values/parse-time.js";
import { HistorySpans } from "./history-spans.js";
import { IMPOSSIBLE_DURATION, isPossibleDuration, ownerOf, ServiceLog } from "./service-log.js";
import { NO_SONG, readSong } from "./songs.js";

const SPOTIFY_LAUNCH = Date.UTC(2008, 0, 1);

/** `ts` is when a play ended or, if it was offline, only when it was uploaded. A device's clock can be far off. */
function startOf(row: Row, endedAt: number, msPlayed: number): number {
  const offlineStart = row.boolean("offline") ? unixTime(row.count("offline_timestamp") ?? 0) : 0;
  const isUsable = offlineStart >= SPOTIFY_LAUNCH && offlineStart <= Date.now();
  // Read again as a time, which refuses one that a spreadsheet has rounded.
  return (isUsable ? row.time("offline_timestamp") : null) ?? endedAt - msPlayed;
}

/** Its `skipped` column is not read: it is empty for years, and disagrees with the 30-second rule. */
export const spotifyExtended: Format = {
  name: "spotify-extended",
  isService: true,
  required: ["ts", "ms_played", "track", "artist"],
  optional: ["album", "uri", "offline", "offline_timestamp", "user_id"],
  aliases: {
    track: ["master_metadata_track_name"],
    artist: ["master_metadata_album_artist_name"],
    album: ["master_metadata_album_album_name"],
    uri: ["spotify_track_uri"],
  },
  begin(options) {
    const history = new HistorySpans();
    const log = new ServiceLog(() => ({ kind: "exact", spans: history.spans(), extents: history.extents() }));
    return log.intake((row) => {
      const endedAt = row.requiredTime("ts");
      const userId = ownerOf(row, options);
      const song = readSong(row);
      history.add(row.context.file, userId, endedAt, song !== null);
      if (!song) return NO_SONG;
      const msPlayed = row.count("ms_played") ?? row.missing("ms_played", "a number of milliseconds");
      if (!isPossibleDuration(msPlayed)) return IMPOSSIBLE_DURATION;
      log.add(userId, song, { timestamp: startOf(row, endedAt, msPlayed), msPlayed });
      return undefined;
    });
  },
};
