import { changeSpans, type Span } from "../../store/spotify-overlap.js";
import { validTime } from "../../store/validation.js";
import type { Format, Saved } from "../format.js";
import type { Row } from "../row.js";
import { unixTime } from "../values/parse-time.js";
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

function noting(saved: Saved, accountPlays: number, what: string): Saved {
  return accountPlays === 0
    ? saved
    : { ...saved, note: `plays from account data that ${what}: ${accountPlays}` };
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
    const log = new ServiceLog();
    const spans = new Map<string, Span>();
    const intake = log.intake((row) => {
      const endedAt = validTime("ts", row.time("ts") ?? row.missing("ts", "a time"));
      const userId = ownerOf(row, options);
      const key = `${row.context.file}\0${userId}`;
      const { first = endedAt, last = endedAt } = spans.get(key) ?? {};
      spans.set(key, { userId, first: Math.min(first, endedAt), last: Math.max(last, endedAt) });
      const song = readSong(row);
      if (!song) return NO_SONG;
      const msPlayed = row.count("ms_played") ?? row.missing("ms_played", "a number of milliseconds");
      if (!isPossibleDuration(msPlayed)) return IMPOSSIBLE_DURATION;
      log.add(userId, song, { timestamp: startOf(row, endedAt, msPlayed), msPlayed });
      return undefined;
    });
    return {
      ...intake,
      async save(writer, onProgress) {
        await log.startNewUsers(writer);
        const { accountPlays } = await changeSpans(writer, [...spans.values()], "add");
        return noting(await intake.save(writer, onProgress), accountPlays, "gave way to it");
      },
      async remove(writer, onProgress) {
        const removed = await intake.remove(writer, onProgress);
        const { accountPlays } = await changeSpans(writer, [...spans.values()], "remove");
        return noting(removed, accountPlays, "came back");
      },
    };
  },
};
