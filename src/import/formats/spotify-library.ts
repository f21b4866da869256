import { type ListedTrack, addListedTracks } from "../../store/catalog/listed-tracks.js";
import type { Format } from "../format.js";
import { ownerOf } from "./service-log.js";
import { NO_SONG, readSong, type Song, Songs } from "./songs.js";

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
  begin(options) {
    const library: (ListedTrack & { song: Song })[] = [];
    return {
      add(row) {
        const song = readSong(row);
        if (!song) return NO_SONG;
        library.push({ userId: ownerOf(row, options), trackId: song.id, song });
        return undefined;
      },
      async save(writer) {
        const { rows, erased } = await addListedTracks(writer, library);
        const { stored } = await Songs.of(rows.map(({ song }) => song)).save(writer);
        return { stored, duplicates: rows.length - stored, erased };
      },
    };
  },
};
