import { DAY, dayOf, HOUR, startOfWeek, weekOf } from "../runtime/calendar.js";
import type { Timeline } from "./layout/timeline.js";
import { TIMELINES } from "./projections.js";
import { defineReducer } from "./reducer.js";

/** Activity is noted by quarter of a day, since a quiet last quarter shows that a day's log was cut short. */
const QUARTER = 6 * HOUR;
const QUARTERS_A_DAY = DAY / QUARTER;
const WHOLE_DAY = 0b1111;

/**
 * Totals of the whole log. Nearly every question needs them, so they are counted once, and each write then adds its
 * difference.
 */
export interface LogTotals {
  events: number;
  listens: number;
  skips: number;
  /** The weeks in which a user has any event. */
  userWeeks: number;
  /** By week: the active users of each of its days, and then those of each day's last quarter. */
  activity: Map<number, number[]>;
}

export interface ActiveDay {
  day: number;
  /** Those with any event on the day. */
  users: number;
  /** Those with an event in its last six hours. */
  lateUsers: number;
}

export function emptyTotals(): LogTotals {
  return { events: 0, listens: 0, skips: 0, userWeeks: 0, activity: new Map() };
}

export const COUNT_TOTALS = defineReducer(import.meta, {
  name: "count totals",
  reads: () => TIMELINES,
  begin() {
    const totals = emptyTotals();
    return { add: (_, timeline) => addTimeline(totals, timeline, 1), end: () => totals };
  },
});

const ALL_TIME = { from: -Infinity, to: Infinity };

/**
 * Adds a user's timeline to the totals, or with a `sign` of -1 takes it off: all its weeks, or only those that a span
 * of time touches.
 */
export function addTimeline(
  totals: LogTotals,
  timeline: Timeline,
  sign: 1 | -1,
  { from, to } = ALL_TIME,
): void {
  const first = timeline.indexAt(startOfWeek(weekOf(from)));
  const last = timeline.indexAt(startOfWeek(weekOf(to) + 1));
  let plays = 0;
  let listens = 0;
  for (let place = timeline.placeOf(first), index = first; index < last; place++) {
    totals.userWeeks += sign;
    // A bit for each of the week's 28 quarter days, set if the user had an event in it.
    let quarters = 0;
    for (const end = timeline.endOfWeek(place); index < end; index++) {
      const kind = timeline.kind(index);
      plays += +timeline.isPlay(kind);
      listens += +timeline.isListen(kind);
      quarters |= 1 << (timeline.intoWeek(index) / QUARTER);
    }
    const activity = activityOf(totals, timeline.weekAt(place));
    for (let weekday = 0; weekday < 7; weekday++, quarters >>= QUARTERS_A_DAY) {
      activity[weekday] += sign * +((quarters & WHOLE_DAY) !== 0);
      activity[7 + weekday] += sign * ((quarters >> (QUARTERS_A_DAY - 1)) & 1);
    }
  }
  totals.events += sign * (last - first);
  totals.listens += sign * listens;
  totals.skips += sign * (plays - listens);
}

/** The sum of some totals, less the sum of others. */
export function combineTotals(added: readonly LogTotals[], subtracted: readonly LogTotals[] = []): LogTotals {
  const sum = emptyTotals();
  [...added, ...subtracted].forEach((totals, index) => {
    const sign = index < added.length ? 1 : -1;
    for (const count of ["events", "listens", "skips", "userWeeks"] as const)
      sum[count] += sign * totals[count];
    for (const [week, counts] of totals.activity) {
      const activity = activityOf(sum, week);
      counts.forEach((count, at) => (activity[at] += sign * count));
    }
  });
  return sum;
}

/** The days that have events, oldest first. */
export function activeDays({ activity }: LogTotals): ActiveDay[] {
  return [...activity]
    .sort(([a], [b]) => a - b)
    .flatMap(([week, counts]) =>
      counts.slice(0, 7).map((users, weekday) => ({
        day: dayOf(startOfWeek(week)) + weekday,
        users,
        lateUsers: counts[7 + weekday],
      })),
    )
    .filter(({ users }) => users > 0);
}

function activityOf({ activity }: LogTotals, week: number): number[] {
  let counts = activity.get(week);
  if (!counts) activity.set(week, (counts = new Array<number>(2 * 7).fill(0)));
  return counts;
}
