import { DAY, WEEK } from "../../store/calendar.js";
import type { KeySet } from "../../store/key-set.js";
import type { Reader } from "../../store/reader.js";
import { scan } from "../../store/rollups/scan.js";
import { DOWNSTREAM_LISTEN, LISTENS, SKIPS } from "../../store/rollups/signals.js";
import { COUNTED, weekEvents } from "../../store/rollups/user-weeks.js";
import type { WeekSet } from "../coverage/week-set.js";
import type { Surface } from "../weeks/surface.js";

/** A bit for each code of a play on the surface itself. A listen that only follows it was played elsewhere. */
const PLAYS = (1 << LISTENS) | (1 << SKIPS) | (1 << DOWNSTREAM_LISTEN);

/** The days with a play in the user-week at `words[week]`, from `earliest` up to `limit` milliseconds into it. */
export function daysPlayed(words: Int32Array, week: number, earliest = 0, limit = WEEK): number {
  const end = week + COUNTED.first + 2 * words[week + COUNTED.events];
  let weekdays = 0;
  for (let at = week + COUNTED.first; at < end; at += 2) {
    const isPlay = (PLAYS >> (words[at + 1] & 7)) & 1;
    if (words[at] >= earliest && words[at] < limit) weekdays |= isPlay << Math.floor(words[at] / DAY);
  }
  let days = 0;
  for (; weekdays > 0; weekdays >>= 1) days += weekdays & 1;
  return days;
}

/** Reads the active days of these users (null: everyone) in each of these weeks. */
export async function readWeeklyActiveDays(
  reader: Reader,
  surface: Surface,
  users: KeySet | null,
  { first, last }: WeekSet,
): Promise<(user: number, week: number) => number> {
  const daysOf = new Map<number, Uint8Array>();
  await scan(reader, weekEvents(surface.key), users, (user, words, start, end) => {
    let days: Uint8Array | undefined;
    for (let at = start; at < end; at += COUNTED.first + 2 * words[at + COUNTED.events]) {
      const week = words[at + COUNTED.week];
      if (week >= first && week <= last)
        (days ??= new Uint8Array(last - first + 1))[week - first] = daysPlayed(words, at);
    }
    if (days) daysOf.set(user, days);
  });
  return (user, week) => daysOf.get(user)?.[week - first] ?? 0;
}
