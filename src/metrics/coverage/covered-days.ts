import type { ActiveDay } from "../../engine/log-totals.js";
import { DAY, dayOf } from "../../runtime/calendar.js";
import { firstAtLeast } from "../../runtime/collections/first-at-least.js";
import { BUSY, UsualActivity, type Activity } from "./usual-activity.js";

/** Day numbers, both included. */
export interface DaySpan {
  first: number;
  last: number;
}

const COVERED_SHARE = 0.1;
const WHOLE_SHARE = 0.5;

/** In a busy log, a day needs this many days with events within six days of it, itself included. */
const FEWEST_DAYS_NEARBY = 2;

/**
 * The stretches of days that the log covers, oldest first: those with a tenth of their usual active users, up to
 * the last whole day or the declared end. So stray clocks, a gap and a day that is cut at noon cover nothing.
 */
export function coveredDays(days: ActiveDay[], declaredEnd: number | null): DaySpan[] {
  const usual = new UsualActivity(days);
  const usersOn = new Map(days.map(({ day, users }) => [day, users]));
  const numbers = days.map(({ day }) => day);
  // A weekday that is never busy has no usual to fail, so a stray clock on it is told by the silence around it.
  const isStray = (day: number): boolean =>
    usual.hasBusyDays &&
    (usersOn.get(day) ?? 0) < BUSY &&
    firstAtLeast(numbers, day + 7) - firstAtLeast(numbers, day - 6) < FEWEST_DAYS_NEARBY;
  const isCovered = (day: number): boolean => {
    // Only a part of this day is declared whole, so it cannot be held to a whole day's users.
    if (declaredEnd !== null && declaredEnd < DAY * (day + 1)) return true;
    const users = usersOn.get(day);
    const hasItsUsers =
      users === undefined ? !usual.expectsUsersOn(day) : users >= COVERED_SHARE * usual.on(day).users;
    return hasItsUsers && !isStray(day);
  };
  const last =
    declaredEnd === null
      ? (days.findLast((day) => isWhole(day, usual.on(day.day)) && !isStray(day.day))?.day ?? -Infinity)
      : dayOf(declaredEnd - 1);

  const spans: DaySpan[] = [];
  for (let day = days.at(0)?.day ?? Infinity; day <= last; day++) {
    if (!isCovered(day)) continue;
    const current = spans.at(-1);
    if (current?.last === day - 1) current.last = day;
    else spans.push({ first: day, last: day });
  }
  return spans;
}

function isWhole(day: Activity, usual: Activity): boolean {
  const hasItsEvening = usual.lateUsers < BUSY || day.lateUsers >= WHOLE_SHARE * usual.lateUsers;
  return day.users >= WHOLE_SHARE * usual.users && hasItsEvening;
}
