/** Pieces of the SQL that DuckDB is given. */
import { LOG_START } from "../../seeds/simulation.js";
import { SURFACE } from "../../seeds/weekly.js";
import { isoDay } from "../../src/runtime/calendar.js";

/** A user and a track as one integer, which hashes faster than the pair. */
export const HISTORY = "(user_id::bigint << 32 | track_id)";

/** A play as one integer: its milliseconds since 1970, then a bit for a listen. It sorts as a history does. */
export const PACKED_PLAY = "(epoch_ms(ts) * 2 + (ms_played >= 30000)::integer)";

/** The number of a time's week, from 0 at the start of the log. */
export function weekNumber(time: string): string {
  return `((${time}::date - date '${isoDay(LOG_START)}')::integer // 7)`;
}

/**
 * Defines `following`: the events, other than skips, that follow a discovery on the playlist. One join finds the few
 * that share a history with a play on the playlist, and the rule for discoveries is applied to those alone.
 */
export function following(ofUsers = "true"): string {
  return `
    on_playlist as (
      select ${HISTORY} as history, ts as played_at from events
      where context = '${SURFACE}' and event = 'play' and ${ofUsers}
    ),
    elsewhere as (
      select rowid as id, ${HISTORY} as history, user_id, ts, event from events
      where context is distinct from '${SURFACE}' and (event <> 'play' or ms_played >= 30000)
    ),
    pairs as materialized (from elsewhere join on_playlist using (history)),
    heard as (select history, min(ts) as heard_at from pairs where event = 'play' group by history),
    following as (
      select distinct id, user_id, ts, event from pairs left join heard using (history)
      where ts >= played_at and ts < played_at + interval 28 day and (heard_at is null or played_at <= heard_at)
    )`;
}
