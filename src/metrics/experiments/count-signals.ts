import { WEEK } from "../../store/calendar.js";
import type { Reader } from "../../store/reader.js";
import { DOWNSTREAM, DOWNSTREAM_LISTEN, LISTENS } from "../../store/rollups/signals.js";
import { COUNTED } from "../../store/rollups/user-weeks.js";
import type { Surface } from "../weeks/surface.js";
import type { Cohort } from "./cohort.js";
import { scanWindow, type Window } from "./scan-window.js";

/** An event's code is the lowest three bits of its second word. */
const CODES = 8;

/** Each signal's count for each user. It is exact to the millisecond, since a user-week keeps its events' times. */
export async function countSignals(
  reader: Reader,
  surface: Surface,
  cohort: Cohort,
  window: Window,
): Promise<(signal: number) => Float64Array> {
  const counts = new Int32Array(CODES * cohort.size);
  await scanWindow(reader, surface, cohort, window, (position, words, week, earliest, limit) =>
    countCodes(words, week, earliest, limit, counts, CODES * position),
  );
  return (signal) => {
    const shared = Number(signal === LISTENS || signal === DOWNSTREAM);
    const column = new Float64Array(cohort.size);
    for (let user = 0; user < column.length; user++) {
      column[user] = counts[CODES * user + signal] + shared * counts[CODES * user + DOWNSTREAM_LISTEN];
    }
    return column;
  };
}

/** Counts the events of the week at `words[week]` from `earliest` up to `limit` milliseconds into it, with no branch to mispredict. */
function countCodes(
  words: Int32Array,
  week: number,
  earliest: number,
  limit: number,
  counts: Int32Array,
  first: number,
): void {
  const end = week + COUNTED.first + 2 * words[week + COUNTED.events];
  if (earliest === 0 && limit === WEEK) {
    for (let at = week + COUNTED.first + 1; at < end; at += 2) counts[first + (words[at] & (CODES - 1))]++;
    return;
  }
  for (let at = week + COUNTED.first; at < end; at += 2) {
    counts[first + (words[at + 1] & (CODES - 1))] += +(words[at] >= earliest) & +(words[at] < limit);
  }
}
