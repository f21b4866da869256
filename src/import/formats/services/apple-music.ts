import { groupBy } from "../../../runtime/collections/group-by.js";
import { InvalidField, LONGEST_ID, validId, validText, validTime } from "../../../runtime/validation.js";
import { Refusal } from "../../refusal.js";
import type { Row } from "../../rows/row.js";
import type { Format } from "../format.js";
import { ownerOf } from "../owners.js";
import { AppleArtists, type UnnamedSong } from "./apple-artists.js";
import { joinStretches, type Stretch } from "./join-stretches.js";
import { IMPOSSIBLE_DURATION, isPossibleDuration, ServiceLog } from "./service-log.js";
import { NO_SONG, readSong, type Song, songId } from "./songs.js";

const START = "Event Start Timestamp";
const DURATION = "Play Duration Milliseconds";
const FROM = "Start Position In Milliseconds";
const TO = "End Position In Milliseconds";
const CONTAINER_ALBUM = "Container Album Name";
const CONTAINER_ARTIST = "Container Artist Name";

const NO_ARTISTS =
  "it has no Artist Name column, and no file beside it names its artists; import the whole zip or folder that " +
  'Apple sent, with "Apple Music - Play History Daily Tracks.csv" and "Apple Music Library Tracks.json"';

const NOT_PLAYS: Partial<Record<string, string>> = {
  PLAY_START: "the start of a play",
  LYRIC_DISPLAY: "lyrics",
  AD: "an ad",
  AGGREGATE_NON_CATALOG_PLAY_TIME: "a total of other plays",
  // Its duration is how far the listener jumped, and is negative for a jump back.
  SCRUB_END: "the jump of a scrub",
};

const ENDINGS: Partial<Record<string, Stretch["endedBy"]>> = {
  PLAYBACK_MANUALLY_PAUSED: "pause",
  PLAYBACK_SUSPENDED: "pause",
  SCRUB_BEGIN: "scrub",
};

type ReadStretch = Omit<Stretch, "song"> & { song: Song | UnnamedSong };

/**
 * Current exports name no artist. If the song was played from its own album, that album's artist is used.
 */
function readUnnamedSong(row: Row): UnnamedSong | null {
  const name = (field: string): string | null => validText(field, row.text(field), LONGEST_ID);
  const [title, album] = [name("track"), name("album")];
  const [containerAlbum, containerArtist] = [name(CONTAINER_ALBUM), name(CONTAINER_ARTIST)];
  if (title === null || row.has("artist")) return null;
  const isFromAlbum = containerAlbum !== null && (album ?? containerAlbum) === containerAlbum;
  return { title, album: album ?? containerAlbum, albumArtist: isFromAlbum ? containerArtist : null };
}

function withArtist(stretch: ReadStretch, artists: AppleArtists): Stretch[] {
  const { song } = stretch;
  if ("id" in song) return [{ ...stretch, song }];
  const found = artists.artistOf(song, stretch.startedAt);
  if (found === null) return [];
  const [artist, { title, album }] = [validId("artist", found), song];
  return [{ ...stretch, song: { id: songId(artist, title), artist, title, album, uri: null } }];
}

/** A stretch of playback, or why the row is none. Older rows have no event type, and are all ends of plays. */
function readStretch(row: Row): ReadStretch | string {
  const [type, item, ending] = ["Event Type", "Item Type", "End Reason Type"].map(
    (field) => row.text(field)?.toUpperCase() ?? "",
  );
  const reason = NOT_PLAYS[type] ?? NOT_PLAYS[item] ?? NOT_PLAYS[ending];
  if (reason) return reason;
  if (type !== "" && type !== "PLAY_END") return "not a play";
  const song = readSong(row) ?? readUnnamedSong(row);
  if (!song) return NO_SONG;
  const msPlayed = row.count(DURATION);
  if (msPlayed === null) return "no duration";
  if (!isPossibleDuration(msPlayed)) return IMPOSSIBLE_DURATION;
  if (!Number.isInteger(msPlayed)) throw new InvalidField(DURATION, msPlayed, "a whole number");
  const startedAt = row.time(START);
  if (startedAt === null) return "no date";
  return {
    song,
    startedAt: validTime(START, startedAt),
    msPlayed,
    fromPosition: row.count(FROM) ?? 0,
    toPosition: row.count(TO) ?? 0,
    endedBy: ENDINGS[ending] ?? "other",
  };
}

export const appleMusic: Format = {
  name: "apple-music",
  isService: true,
  required: [START, DURATION, "track"],
  optional: [
    "artist",
    "album",
    CONTAINER_ALBUM,
    CONTAINER_ARTIST,
    "Event Type",
    "Item Type",
    "End Reason Type",
    FROM,
    TO,
    "user_id",
  ],
  aliases: { track: ["Content Name", "Song Name"], artist: ["Artist Name"], album: ["Album Name"] },
  begin(options) {
    const log = new ServiceLog();
    const stretches: (ReadStretch & { userId: string })[] = [];
    const artists = new AppleArtists();
    let lacksArtists = false;
    const intake = log.intake((row) => {
      const stretch = readStretch(row);
      if (typeof stretch === "string") return stretch;
      stretches.push({ userId: ownerOf(row, options), ...stretch });
      lacksArtists ||= !row.has("artist");
      return undefined;
    });
    return {
      ...intake,
      siblings: () => (lacksArtists ? artists : undefined),
      end() {
        let [named, plays] = [0, 0];
        for (const [userId, own] of groupBy(stretches, ({ userId }) => userId)) {
          const known = own.flatMap((stretch) => withArtist(stretch, artists));
          named += known.length;
          for (const { song, startedAt, msPlayed } of joinStretches(known)) {
            log.add(userId, song, { timestamp: startedAt, msPlayed });
            plays++;
          }
        }
        if (lacksArtists && named === 0) throw new Refusal(NO_ARTISTS);
        return {
          "joined to an earlier stretch of its play": named - plays,
          "the export's other files name no artist for it, or several": stretches.length - named,
        };
      },
    };
  },
};
