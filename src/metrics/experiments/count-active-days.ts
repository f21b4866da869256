import { startOfWeek, WEEK } from "../../store/calendar.js";
import type { Reader } from "../../store/reader.js";
import { scan } from "../../store/rollups/scan.js";
import { COUNTED, weekEvents } from "../../store/rollups/user-weeks.js";
import { daysPlayed } from "../trend/active-days.js";
import type { Surface } from "../weeks/surface.js";
import type { Cohort } from "./cohort.js";
import type { Window } from "./count-signals.js";

/** For each user, the number of UTC days on which they have a play within the window. */
export async function countActiveDays(
  reader: Reader,
  surface: Surface,
  cohort: Cohort,
  window: Window,
): Promise<Float64Array> {
  const days = new Float64Array(cohort.size);
  await scan(reader, weekEvents(surface.key), cohort.users, (user, words, start, end) => {
    const position = cohort.positionOf(user);
    const from = cohort.assignedAt[position] + window.from;
    const to = Math.min(cohort.assignedAt[position] + window.to, cohort.endsAt);
    for (let at = start; at < end; at += COUNTED.first + 2 * words[at + COUNTED.events]) {
      const monday = startOfWeek(words[at + COUNTED.week]);
      if (monday < to && monday + WEEK > from)
        days[position] += daysPlayed(words, at, Math.max(from - monday, 0), Math.min(to - monday, WEEK));
    }
  });
  return days;
}
