import { EXPERIMENT } from "../../seeds/long-tail/long-tail.js";
import { LONG_TAIL_WEEKS } from "../../seeds/long-tail/members.js";
import { SURFACE } from "../../seeds/weekly.js";
import type { Race } from "./race.js";
import { following, weekNumber } from "./sql.js";

interface Answer {
  experiment: { readout: { metrics: { variants: { mean: number }[] }[] } };
}

export const METRICS = `metrics { name variants { variant users mean } comparisons { difference lift interval { lower upper }
  sequentialInterval { lower upper } adjustedPValue verdict } }`;

/** The events of the default metrics, in a readout's order. Among the counted events, a play is a downstream listen. */
const SIGNALS = ["save", "playlist_add", "artist_view", "album_view", "play"];

/**
 * For each signal and variant, the mean count after CUPED and the mean zScore against the baseline at assignment.
 * Plays on the playlist are most of its events, and serve only to find each user's first week there.
 */
const MEANS = `
  with assigned as materialized (
    select user_id, variant, assigned_at, ${weekNumber("assigned_at")} as assigned_week,
           ${weekNumber("(assigned_at - interval 1 millisecond)")} + 1 as first_whole_week
    from assignments where experiment = '${EXPERIMENT}'
  ),
  ${following("user_id in (select user_id from assigned)")},
  counted as (
    select user_id, ts, event from events where context = '${SURFACE}' and event <> 'play'
    union all
    select user_id, ts, event from following
  ),
  arrivals as (
    select user_id, ${weekNumber("min(ts)")} as first_week from events where context = '${SURFACE}' group by user_id
  ),
  weekly as (
    select user_id, event, ${weekNumber("ts")} as week, count(*) as n,
           week >= first_whole_week as is_whole, week between assigned_week - 8 and assigned_week - 1 as is_baseline,
           count_if(ts >= assigned_at) as y, count_if(ts < assigned_at and ts >= assigned_at - interval 28 day) as x
    from counted join assigned using (user_id) group by user_id, event, week, assigned_week, first_whole_week
  ),
  sums as (
    select user_id, event, sum(y)::integer as y, sum(x)::integer as x, sum(n * is_whole::integer)::integer as later,
           sum(n * is_baseline::integer)::integer as base, sum(n * n * is_baseline::integer)::integer as squares
    from weekly group by all
  ),
  signals as (select unnest(['${SIGNALS.join("', '")}'])::event_name as event, unnest(range(${SIGNALS.length})) as place),
  everyone as (
    select place, variant, coalesce(columns('^(y|x|later|base|squares)$'), 0) as "\\1",
           ${LONG_TAIL_WEEKS} - first_whole_week as later_weeks,
           case when first_week is not null then least(assigned_week - first_week, 8) end as k
    from assigned left join arrivals using (user_id) cross join signals left join sums using (user_id, event)
  ),
  cuped as (select place, coalesce(regr_slope(y, x), 0) as theta, avg(x) as mean_x from everyone group by place)
  select avg(y - theta * (x - mean_x)),
         avg(case when k >= 2 and later_weeks > 0
             then (later / later_weeks - base / k) / greatest(sqrt((k * squares - base * base) / (k * (k - 1))), 1) end)
  from everyone join cuped using (place) group by place, variant order by place, variant`;

export function readoutQuery(fields: string, moreArguments = ""): string {
  return `{ experiment(name: "${EXPERIMENT}") { readout(surface: "${SURFACE}" ${moreArguments}) { ${fields} } } }`;
}

export const READOUT: Race<Answer> = {
  name: "the default readout",
  target: 10,
  query: readoutQuery(`users sampleRatio { pValue mismatch } ${METRICS}`),
  sql: [MEANS],
  rowsOf({ experiment: { readout } }) {
    const [raw, normalized] = [
      readout.metrics.slice(0, SIGNALS.length),
      readout.metrics.slice(SIGNALS.length),
    ];
    return raw.flatMap(({ variants }, signal) =>
      variants.map(({ mean }, variant) => [mean, normalized[signal].variants[variant].mean]),
    );
  },
};
