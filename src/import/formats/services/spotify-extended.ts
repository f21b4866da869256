import { DAY } from "../../../runtime/calendar.js";
import { joinPeriods, type Period } from "../../../store/events/overlap/coverage.js";
import type { Span } from "../../../store/events/overlap/spans.js";
import type { Row } from "../../rows/row.js";
import { unixTime } from "../../values/parse-time.js";
import type { Format } from "../format.js";
import { ownerOf } from "../owners.js";
import { IMPOSSIBLE_DURATION, isPossibleDuration, ServiceLog } from "./service-log.js";
import { NO_SONG, readSong } from "./songs.js";

/** A longer silence within one file is taken to be a gap where files were joined, and not time that the file covers. */
const LONGEST_SILENCE = 350 * DAY;

/** Spotify sends videos in a file of their own, which runs over all the years and holds none of their audio. */
const VIDEO_FILE = /Streaming_History_Video[^/]*$/i;

/** One user's rows in one file. */
interface FileRows {
  userId: string;
  file: string;
  hasSongs: boolean;
  /** Time is cut into windows of `LONGEST_SILENCE`. For each, this holds when its first and its last play ended. */
  periods: Map<number, Period>;
}

/** Gathers the time that the files of an extended history cover, from rows in any order. */
class HistorySpans {
  private readonly rows = new Map<string, FileRows>();

  add(file: string, userId: string, endedAt: number, isSong: boolean): void {
    const key = `${file}\0${userId}`;
    let rows = this.rows.get(key);
    if (!rows) this.rows.set(key, (rows = { userId, file, hasSongs: false, periods: new Map() }));
    rows.hasSongs ||= isSong;
    const window = Math.floor(endedAt / LONGEST_SILENCE);
    const { first = endedAt, last = endedAt } = rows.periods.get(window) ?? {};
    rows.periods.set(window, { first: Math.min(first, endedAt), last: Math.max(last, endedAt) });
  }

  /** The time that the files of songs cover. */
  spans(): Span[] {
    const ofSongs = [...this.rows.values()].filter(
      ({ file, hasSongs }) => hasSongs && !VIDEO_FILE.test(file),
    );
    return spansOf(ofSongs, LONGEST_SILENCE);
  }

  /** From each file's first row to its last. */
  extents(): Span[] {
    return spansOf([...this.rows.values()], Infinity);
  }
}

function spansOf(files: FileRows[], longestGap: number): Span[] {
  return files.flatMap(({ userId, periods }) =>
    joinPeriods(periods.values(), longestGap).map((period) => ({ userId, ...period })),
  );
}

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
