import { DAY } from "../../runtime/calendar.js";
import { joinPeriods, type Period } from "../../store/events/overlap/coverage.js";
import type { Span } from "../../store/events/overlap/spans.js";

/** A longer silence within one file is taken for a year or more that was left out when files were joined. */
const LONGEST_SILENCE = 350 * DAY;

/** Spotify sends videos in a file of their own, which runs over all the years and holds none of their audio. */
const VIDEO_FILE = /Streaming_History_Video[^/]*$/i;

/** One user's rows in one file. */
interface Rows {
  userId: string;
  file: string;
  hasSongs: boolean;
  /** When the first and the last ended, within each stretch of `LONGEST_SILENCE` since 1970. */
  periods: Map<number, Period>;
}

/** Gathers the time that the files of an extended history cover, from rows in any order. */
export class HistorySpans {
  private readonly rows = new Map<string, Rows>();

  add(file: string, userId: string, endedAt: number, isSong: boolean): void {
    const key = `${file}\0${userId}`;
    let rows = this.rows.get(key);
    if (!rows) this.rows.set(key, (rows = { userId, file, hasSongs: false, periods: new Map() }));
    rows.hasSongs ||= isSong;
    const stretch = Math.floor(endedAt / LONGEST_SILENCE);
    const { first = endedAt, last = endedAt } = rows.periods.get(stretch) ?? {};
    rows.periods.set(stretch, { first: Math.min(first, endedAt), last: Math.max(last, endedAt) });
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

function spansOf(files: Rows[], longestGap: number): Span[] {
  return files.flatMap(({ userId, periods }) =>
    joinPeriods(periods.values(), longestGap).map((period) => ({ userId, ...period })),
  );
}
