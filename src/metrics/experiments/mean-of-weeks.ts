import { weekOf } from "../../store/calendar.js";
import { inSlices } from "../../store/in-slices.js";
import { inTurns } from "../../store/in-turns.js";
import type { Reader } from "../../store/reader.js";
import type { WeeklyValue } from "../trend/weekly-value.js";
import { scanTimelines, type Surface } from "../weeks/surface.js";
import { Timeline } from "../weeks/timeline.js";
import type { Cohort } from "./cohort.js";

/**
 * For each metric, each user's mean over the complete weeks that lie wholly between their assignment and the
 * end, or just the `nth` of those weeks (from 1). NaN for a user with no value. The baseline stays that of the
 * week of assignment: a rolling one would absorb the effect.
 */
export async function meanOfWeeks(
  reader: Reader,
  surface: Surface,
  cohort: Cohort,
  metrics: WeeklyValue[],
  nth: number | null,
): Promise<Float64Array[]> {
  if (metrics.length === 0) return [];
  const means = metrics.map(() => new Float64Array(cohort.size).fill(NaN));
  const lastWeek = Math.min(surface.complete.last, weekOf(cohort.endsAt) - 1) | 0;
  const measure = (user: number, timeline: Timeline): void => {
    const position = cohort.positionOf(user);
    const assignedAt = cohort.assignedAt[position];
    if (Number.isNaN(assignedAt)) return;
    const baselineWeek = weekOf(assignedAt) | 0;
    const first = (weekOf(assignedAt - 1) | 0) + (nth ?? 1);
    const last = nth === null ? lastWeek : Math.min(first, lastWeek);
    if (surface.complete.count(first, last) === 0) return;
    for (let metric = 0; metric < metrics.length; metric++) {
      means[metric][position] = metrics[metric](user, timeline, first, last, baselineWeek);
    }
  };

  const hasWeeks = new Uint8Array(cohort.size);
  await scanTimelines(reader, surface, cohort.users, (user, timeline) => {
    hasWeeks[cohort.positionOf(user)] = 1;
    measure(user, timeline);
  });
  const idle = cohort.users.keys.filter((_, position) => !hasWeeks[position]);
  const noWeeks = new Timeline(surface.complete);
  await inTurns(inSlices([...idle], 1000), (users) => users.forEach((user) => measure(user, noWeeks)));
  return means;
}
