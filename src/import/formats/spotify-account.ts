import {
  type AccountPlay,
  accountEvent,
  type Change,
  changeAccountPlays,
} from "../../store/spotify-overlap.js";
import { validEvent, validTime } from "../../store/validation.js";
import type { Writer } from "../../store/writer.js";
import type { Format, Saved } from "../format.js";
import { IMPOSSIBLE_DURATION, isPossibleDuration, ownerOf } from "./service-log.js";
import { NO_SONG, readSong, type Song, Songs } from "./songs.js";

interface SongPlay extends AccountPlay {
  song: Song;
}

async function saveAccountPlays(writer: Writer, all: SongPlay[], change: Change): Promise<Saved> {
  const { plays, events, covered } = await changeAccountPlays(writer, all, change);
  if (change === "add") await Songs.of(plays.map(({ song }) => song)).save(writer);
  return {
    stored: events,
    duplicates: plays.length - covered - events,
    erased: all.length - plays.length,
    leftOut: { "covered by the extended history": covered },
  };
}

/** `StreamingHistory*.json`. Its podcasts cannot be told from songs, and stay. */
export const spotifyAccount: Format = {
  name: "spotify-account",
  isService: true,
  required: ["endTime", "msPlayed", "artist", "track"],
  optional: ["user_id"],
  aliases: { artist: ["artistName"], track: ["trackName"] },
  begin(options) {
    const plays: SongPlay[] = [];
    return {
      add(row) {
        const endedAt = validTime("endTime", row.time("endTime") ?? row.missing("endTime", "a time"));
        const song = readSong(row);
        if (!song) return NO_SONG;
        const msPlayed = row.count("msPlayed") ?? row.missing("msPlayed", "a number of milliseconds");
        if (!isPossibleDuration(msPlayed)) return IMPOSSIBLE_DURATION;
        const play = { userId: ownerOf(row, options), trackId: song.id, endedAt, msPlayed, song };
        validEvent(accountEvent(play));
        plays.push(play);
        return undefined;
      },
      save: (writer) => saveAccountPlays(writer, plays, "add"),
      remove: (writer) => saveAccountPlays(writer, plays, "remove"),
    };
  },
};
