import { simulateWeekly, SURFACE, type WeeklyOptions } from "../seeds/weekly.js";
import type { SimulationOptions } from "../seeds/simulation.js";
import type { Log } from "./log-files.js";

function weekly(options: SimulationOptions): WeeklyOptions {
  return { ...options, weeks: 12, surveyed: 0.156 };
}

/** A weekly playlist: 65,000 users, 12 weeks, 9 million events, 18,000 answers to a question, and two experiments. */
export const WEEKLY: Log = {
  name: "weekly",
  users: 65_000,
  simulate: (options) => simulateWeekly(weekly(options)),
  tables(options) {
    const users = Array.from(simulateWeekly(weekly(options)).users(), ({ surveys, assignments }) => ({
      surveys,
      assignments,
    }));
    return {
      surveys: users
        .flatMap(({ surveys }) => surveys)
        .map(({ userId, week, ...rest }) => ({
          user_id: userId,
          week: new Date(week).toISOString().slice(0, 10),
          ...rest,
        })),
      assignments: users
        .flatMap(({ assignments }) => assignments)
        .map(({ userId, assignedAt, ...rest }) => ({
          user_id: userId,
          assigned_at: new Date(assignedAt).toISOString(),
          ...rest,
        })),
    };
  },
};

/** DuckDB's `counted`: the events that count on the playlist, being on it or following a discovery there. */
export const COUNTED = `
  heard as (
    select user_id, track_id, min(ts) as heard_at from events
    where event = 'play' and ms_played >= 30000 and context is distinct from '${SURFACE}' group by all
  ),
  discoveries as (
    select user_id, track_id, ts from events left join heard using (user_id, track_id)
    where event = 'play' and context = '${SURFACE}' and (heard_at is null or ts <= heard_at)
  ),
  counted as (
    select user_id, ts, event, false as downstream from events where context = '${SURFACE}'
    union all
    select user_id, ts, event, event = 'play' from events e
    semi join discoveries d
      on e.user_id = d.user_id and e.track_id = d.track_id and e.ts >= d.ts and e.ts < d.ts + interval 28 day
    where context is distinct from '${SURFACE}' and (event <> 'play' or ms_played >= 30000)
  )`;

/**
 * DuckDB's `weekly`: each user-week's listens `n` on the playlist. A week whose only signals follow a discovery keeps
 * its user in the audience too, so the rule for discoveries is applied, but only to the few weeks that need it.
 */
export const WEEKLY_LISTENS = `
  opened as materialized (
    select user_id, ${weekNumber("ts")} as week, count_if(event = 'play' and ms_played >= 30000)::integer as n
    from events where context = '${SURFACE}' group by all
  ),
  elsewhere as materialized (
    select * from (
      select user_id, track_id, ts, ${weekNumber("ts")} as week from events
      where context is distinct from '${SURFACE}' and (event <> 'play' or ms_played >= 30000)
    ) anti join opened using (user_id, week)
  ),
  plays as materialized (from events semi join elsewhere using (user_id, track_id) where event = 'play'),
  discoveries as (
    select user_id, track_id, ts from plays
    qualify context = '${SURFACE}' and ts <= coalesce(
      min(ts) filter (ms_played >= 30000 and context is distinct from '${SURFACE}') over (partition by user_id, track_id), ts)
  ),
  weekly as (
    from opened
    union all
    select distinct user_id, week, 0 from elsewhere e semi join discoveries d
      on e.user_id = d.user_id and e.track_id = d.track_id and e.ts >= d.ts and e.ts < d.ts + interval 28 day
  )`;

/** SQL for the number of a time's week, from 0 at the start of the log. */
export function weekNumber(time: string): string {
  return `(date_diff('day', date '2025-01-06', ${time}::date) // 7)`;
}
