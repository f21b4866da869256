import type { Format } from "../format.js";
import { IMPOSSIBLE_DURATION, isPossibleDuration, ownerOf, ServiceLog } from "./service-log.js";
import { NO_SONG, readSong } from "./songs.js";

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
