import type { Reader } from "../../store/reader.js";
import { daysPlayed } from "../trend/active-days.js";
import type { Surface } from "../weeks/surface.js";
import type { Cohort } from "./cohort.js";
import { scanWindow, type Window } from "./scan-window.js";

/** For each user, the number of UTC days on which they have a play within the window. */
export async function countActiveDays(
  reader: Reader,
  surface: Surface,
  cohort: Cohort,
  window: Window,
): Promise<Float64Array> {
  const days = new Float64Array(cohort.size);
  await scanWindow(reader, surface, cohort, window, (position, words, week, earliest, limit) => {
    days[position] += daysPlayed(words, week, earliest, limit);
  });
  return days;
}
