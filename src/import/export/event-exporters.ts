import type { EntryTable } from "../../store/events/read-events.js";
import { KNOWN_NAMES } from "../../store/rows.js";
import { type Exporter, isoTime } from "./exporter.js";

/** SQL for a source's name, in a query that is left-joined with `sources s`. Live writes have no row there. */
const SOURCE_NAME = "coalesce(s.kind || ':' || s.fingerprint, 'live')";

/** Each event of a table once, with the names of its sources. */
function eventsOf(table: EntryTable): string {
  return `select u.id as user_id, t.id as track_id, ${isoTime("at")} as timestamp,
                 ('{${KNOWN_NAMES.join()}}'::text[])[kind + 1] as event,
                 nullif(ms_played, -1) as ms_played, nullif(listened, -1) = 1 as listened, c.id as context,
                 reprise_sources
          from (
            select user_key, track_key, at, context_key, ms_played, e.kind, listened,
                   string_agg(${SOURCE_NAME}, ' ' order by ${SOURCE_NAME}) as reprise_sources
            from ${table} e left join sources s on s.key = source group by 1, 2, 3, 4, 5, 6, 7
          ) as held
          join users u on u.key = user_key join tracks t on t.key = track_key
          left join contexts c on c.key = context_key`;
}

/** Events come first, since only a later event lets an erased id's spans in again. */
export const EVENT_EXPORTERS: Exporter[] = [
  { name: "events", sql: eventsOf("events") },
  {
    name: "spotify-spans",
    sql: `select id as user_id, ${isoTime("first_end")} as first_end, ${isoTime("last_end")} as last_end,
                 ${SOURCE_NAME} as reprise_source
          from spotify_spans join users u on u.key = user_key left join sources s on s.key = source`,
  },
  { name: "set-aside-events", sql: eventsOf("set_aside_events") },
];
