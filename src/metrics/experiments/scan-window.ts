import { startOfWeek, WEEK } from "../../store/calendar.js";
import type { Reader } from "../../store/reader.js";
import { scan } from "../../store/rollups/scan.js";
import { COUNTED, weekEvents } from "../../store/rollups/user-weeks.js";
import type { Surface } from "../weeks/surface.js";
import type { Cohort } from "./cohort.js";

/** A span of time after each user's assignment, in milliseconds. It stops at the cohort's end. */
export interface Window {
  from: number;
  to: number;
}

/** The user-week is at `words[week]`, and the window has it from `earliest` up to `limit` milliseconds into it. */
type WeekVisitor = (
  position: number,
  words: Int32Array,
  week: number,
  earliest: number,
  limit: number,
) => void;

/** Visits each week of each user of the cohort that lies at least partly within the window. */
export function scanWindow(
  reader: Reader,
  surface: Surface,
  cohort: Cohort,
  window: Window,
  visit: WeekVisitor,
): Promise<void> {
  return scan(reader, weekEvents(surface.key), cohort.users, (user, words, start, end) => {
    const position = cohort.positionOf(user);
    const from = cohort.assignedAt[position] + window.from;
    const to = Math.min(cohort.assignedAt[position] + window.to, cohort.endsAt);
    for (let at = start; at < end; at += COUNTED.first + 2 * words[at + COUNTED.events]) {
      const monday = startOfWeek(words[at + COUNTED.week]);
      if (monday >= to) break;
      if (monday + WEEK > from)
        visit(position, words, at, Math.max(from - monday, 0) | 0, Math.min(to - monday, WEEK) | 0);
    }
  });
}
