import type { Intake } from "../format.js";
import type { ImportOptions } from "../options.js";
import { ownerOf, ServiceLog } from "./service-log.js";
import { NO_SONG, readSong } from "./songs.js";

/** Last.fm dates a scrobble whose time it has lost to the first days of 1970. */
const LOST_TIME = /^\d{1,6}$|\b1970\b/;

/** A scrobble is a listen: these services never record a skip. */
export function scrobbles(options: ImportOptions, timeField: string): Intake {
  const log = new ServiceLog(() => ({ kind: "scrobble" }));
  return log.intake((row) => {
    const song = readSong(row);
    if (!song) return NO_SONG;
    const timestamp = LOST_TIME.test(row.text(timeField) ?? "") ? null : row.time(timeField);
    if (timestamp === null) return "no date";
    log.add(ownerOf(row, options), song, { timestamp, listened: true });
    return undefined;
  });
}
