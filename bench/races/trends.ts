import { LONG_TAIL_WEEKS } from "../../seeds/long-tail/members.js";
import { LOG_START } from "../../seeds/simulation.js";
import { SURFACE } from "../../seeds/weekly.js";
import { isoDay, startOfWeek, weekOf } from "../../src/runtime/calendar.js";
import type { Race } from "./race.js";
import { following, weekNumber } from "./sql.js";

export interface TrendAnswer {
  trend: { users: number; mean: number }[];
}

export const TREND_FIELDS = "{ week complete users activeUsers mean interval { lower upper } }";

/** A trend shows the last 12 weeks. A user stays in its audience for 4 weeks after an active one. */
export const FIRST_SHOWN = LONG_TAIL_WEEKS - 12;
const IDLE_WEEKS = 4;

export function startOf(week: number): string {
  return `timestamp '${isoDay(startOfWeek(weekOf(LOG_START) + week))}'`;
}

export function since(week: number): string {
  return `ts >= ${startOf(week)}`;
}

/**
 * Each week's audience and mean, from the tables `active` and `counted`. A user's active weeks are the bits of one
 * integer, and a mean needs only the week's total, so nothing is grouped by both user and week.
 */
export const means = (total = "count(*)"): string => `
  activity as (
    select bit_or(1 << ${weekNumber("ts")}) as weeks from active where ${since(FIRST_SHOWN - IDLE_WEEKS)} group by user_id
  ),
  audiences as (
    select week, count_if(weeks >> (week - ${IDLE_WEEKS}) & ${2 ** (IDLE_WEEKS + 1) - 1} > 0) as users
    from activity, range(${FIRST_SHOWN}, ${LONG_TAIL_WEEKS}) as shown (week) group by week
  ),
  totals as (select ${weekNumber("ts")} as week, ${total} as total from counted where ${since(FIRST_SHOWN)} group by week)
  select users, coalesce(total, 0) / users from audiences left join totals using (week) order by week`;

export function rowsOf({ trend }: TrendAnswer): number[][] {
  return trend.map(({ users, mean }) => [users, mean]);
}

export const LISTENS_TREND: Race<TrendAnswer> = {
  name: "the trend of listens",
  target: 5,
  query: `{ trend(metric: {metric: LISTENS}) ${TREND_FIELDS} }`,
  sql: [
    `with active as (from events), counted as (from events where event = 'play' and ms_played >= 30000), ${means()}`,
  ],
  rowsOf,
};

export const DOWNSTREAM_TREND: Race<TrendAnswer> = {
  name: "the trend of downstream listens",
  target: 20,
  query: `{ trend(metric: {metric: DOWNSTREAM}, surface: "${SURFACE}") ${TREND_FIELDS} }`,
  sql: [
    `with ${following()},
     active as (select user_id, ts from events where context = '${SURFACE}' union all select user_id, ts from following),
     counted as (from following where event = 'play'),
     ${means()}`,
  ],
  rowsOf,
};
