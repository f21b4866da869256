import type { Format } from "../format.js";
import { ownerOf, ServiceLog } from "./service-log.js";
import { NO_SONG, readSong } from "./songs.js";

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
