/** Lengths of time, in milliseconds. */
export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;
export const WEEK = 7 * DAY;

const FIRST_MONDAY = 4 * DAY;

/** The number of the day that holds `time`. Day 0 is 1970-01-01, in UTC. */
export function dayOf(time: number): number {
  return Math.floor(time / DAY);
}

/** As 2026-08-03. */
export function isoDay(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}

/** The number of the week that holds `time`. Week 0 began on Monday 1970-01-05, 00:00 UTC. */
export function weekOf(time: number): number {
  return Math.floor((time - FIRST_MONDAY) / WEEK);
}

export function startOfWeek(week: number): number {
  return FIRST_MONDAY + week * WEEK;
}

/** The length of a series' periods. */
export type Grain = "WEEK" | "DAY";

/** When the week or the day of this number begins. */
export function startOfPeriod(grain: Grain, period: number): number {
  return grain === "WEEK" ? startOfWeek(period) : period * DAY;
}
