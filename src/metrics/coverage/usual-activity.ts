import type { ActiveDay } from "../../engine/log-totals.js";
import { firstAtLeast } from "../../runtime/collections/first-at-least.js";
import { quantile } from "../../stats/inference/quantile.js";

export type Activity = Omit<ActiveDay, "day">;

/** With fewer active users than this, a day is too noisy to judge others by. */
export const BUSY = 20;

const DAYS_COMPARED = 4;
const YOUNG_DAYS = 14;

/**
 * How many users to expect on a day: the median over the nearest other busy days of its weekday. With none it is
 * 0, so one person's quiet week is still a quiet week.
 */
export class UsualActivity {
  private readonly ofWeekday: ActiveDay[][];
  /** For a service that is too young to have had each weekday twice, the days that stand in. */
  private readonly ofAnyWeekday: ActiveDay[];

  /** Whether any day is busy, as none is in the log of a few people. */
  readonly hasBusyDays: boolean;

  /** `days` are oldest first. */
  constructor(days: ActiveDay[]) {
    const busy = days.filter(({ users }) => users >= BUSY);
    const isYoung = days.length <= YOUNG_DAYS && userDays(busy) > userDays(days) / 2;
    this.ofWeekday = Array.from({ length: 7 }, (_, weekday) => busy.filter(({ day }) => day % 7 === weekday));
    this.hasBusyDays = busy.length > 0;
    this.ofAnyWeekday = isYoung ? busy : [];
  }

  on(day: number): Activity {
    const alike = nearest(this.ofWeekday[day % 7], day);
    const compared = alike.length > 0 ? alike : nearest(this.ofAnyWeekday, day);
    return { users: median(compared, "users"), lateUsers: median(compared, "lateUsers") };
  }

  /** For a day without events, whether its usual is above 0. A stray clock can leave decades of such days. */
  expectsUsersOn(day: number): boolean {
    return this.ofWeekday[day % 7].length > 0 || this.ofAnyWeekday.length > 0;
  }
}

function userDays(days: ActiveDay[]): number {
  return days.reduce((sum, { users }) => sum + users, 0);
}

/** Without the wanted day itself. At equal distance the earlier wins. */
function nearest(days: ActiveDay[], wanted: number): ActiveDay[] {
  const at = firstAtLeast(
    days.map(({ day }) => day),
    wanted,
  );
  return days
    .slice(Math.max(0, at - DAYS_COMPARED), at + DAYS_COMPARED + 1)
    .filter(({ day }) => day !== wanted)
    .sort((a, b) => Math.abs(a.day - wanted) - Math.abs(b.day - wanted) || a.day - b.day)
    .slice(0, DAYS_COMPARED);
}

function median(days: Activity[], count: keyof Activity): number {
  return days.length === 0 ? 0 : quantile(Int32Array.from(days, (day) => day[count]).sort(), 0.5);
}
