import type { ActiveDay } from "../../engine/log-totals.js";
import { DAY, dayOf } from "../../runtime/calendar.js";
import { firstAtLeast } from "../../runtime/collections/first-at-least.js";
import { sumOf } from "../../runtime/collections/sum-of.js";
import { quantile } from "../../stats/inference/quantile.js";

/** Day numbers, both included. */
export interface DaySpan {
  first: number;
  last: number;
}

type Activity = Omit<ActiveDay, "day">;

/** With fewer active users than this, a day is too noisy to judge others by. */
const BUSY = 20;

const DAYS_COMPARED = 4;
const YOUNG_DAYS = 14;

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
  // A weekday that is never busy has a usual of 0, which any day meets. There, a stray clock shows by the empty
  // days around it.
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

/**
 * How many users to expect on a day: the median over the nearest other busy days of its weekday. If there are none it
 * is 0, so that a quiet week in one person's log is not taken for a gap.
 */
class UsualActivity {
  private readonly ofWeekday: ActiveDay[][];
  /** For a service that is too young to have had each weekday twice, the days that stand in. */
  private readonly ofAnyWeekday: ActiveDay[];

  /** Whether any day is busy, as none is in the log of a few people. */
  readonly hasBusyDays: boolean;

  /** `days` are oldest first. */
  constructor(days: ActiveDay[]) {
    const busy = days.filter(({ users }) => users >= BUSY);
    const isYoung = days.length <= YOUNG_DAYS && sumOf(busy, "users") > sumOf(days, "users") / 2;
    this.ofWeekday = Array.from({ length: 7 }, (_, weekday) => busy.filter(({ day }) => day % 7 === weekday));
    this.hasBusyDays = busy.length > 0;
    this.ofAnyWeekday = isYoung ? busy : [];
  }

  on(day: number): Activity {
    const alike = nearest(this.ofWeekday[day % 7], day);
    const compared = alike.length > 0 ? alike : nearest(this.ofAnyWeekday, day);
    return { users: median(compared, "users"), lateUsers: median(compared, "lateUsers") };
  }

  /** A quick test of whether an empty day's usual is above 0, since a stray clock can leave decades of empty days. */
  expectsUsersOn(day: number): boolean {
    return this.ofWeekday[day % 7].length > 0 || this.ofAnyWeekday.length > 0;
  }
}

/** The days nearest to the wanted one, which is itself left out. At equal distance the earlier wins. */
function nearest(days: ActiveDay[], wanted: number): ActiveDay[] {
  const numbers = days.map(({ day }) => day);
  const at = firstAtLeast(numbers, wanted);
  return days
    .slice(Math.max(0, at - DAYS_COMPARED), at + DAYS_COMPARED + 1)
    .filter(({ day }) => day !== wanted)
    .sort((a, b) => Math.abs(a.day - wanted) - Math.abs(b.day - wanted) || a.day - b.day)
    .slice(0, DAYS_COMPARED);
}

function median(days: Activity[], count: keyof Activity): number {
  return days.length === 0 ? 0 : quantile(Int32Array.from(days, (day) => day[count]).sort(), 0.5);
}
