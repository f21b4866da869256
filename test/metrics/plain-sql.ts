import pg from "pg";
import { DAY, MONDAY, WEEK } from "../support/rows.js";

/** Each metric as the methods define it, in SQL that shares nothing with the product. Times are in milliseconds. */

const MONTH = `${28 * DAY}::bigint`;

const ACTIONS = ["save", "playlist_add", "artist_view", "album_view"];

const actions = (name) => ({ measure: { events: { names: [name], place: "ON_OR_FOLLOWING" } } });

export const BUILT_IN = {
  LISTENS: { measure: { events: { listened: true } } },
  SKIPS: { measure: { events: { listened: false } } },
  SAVES: actions("save"),
  PLAYLIST_ADDS: actions("playlist_add"),
  ARTIST_VIEWS: actions("artist_view"),
  ALBUM_VIEWS: actions("album_view"),
  DOWNSTREAM: { measure: { events: { listened: true, place: "FOLLOWING" } } },
  SKIP_RATE: { measure: { events: { listened: false } }, per: {} },
  MINUTES: { measure: { tally: "MINUTES" } },
  ACTIVE_DAYS: { measure: { tally: "DAYS" } },
  ACTIVE: { measure: { tally: "ANY" } },
  NEW_TRACKS: { measure: { events: { firstListen: "TRACK" } } },
  NEW_ARTISTS: { measure: { events: { firstListen: "ARTIST" } } },
  ARTISTS: { measure: { tally: "ARTISTS", events: { listened: true } } },
  MAX_LOVE: { measure: { love: "max" } },
  SUM_LOVE: { measure: { love: "sum" } },
};

export const definitionOf = ({ metric, define }) => define ?? BUILT_IN[metric];

/** The table `log` has a row for each event that counts, with its track, the surfaces that it follows and its firsts. */
const LOG = `
  drop table if exists log;
  create temp table log as
  with entries as (
    select *, dense_rank() over (order by user_key, id, at, track_key, name_key, context_key, ms_played, listened, value) as n
    from events e
    where id = '' or revision = (select max(revision) from events where user_key = e.user_key and id = e.id)
  ), properties as (
    select n, jsonb_object_agg(p.id, v.value order by revision) as properties
    from entries cross join generate_series(0, length(properties) - 1, 5) as place
    join property_values v on int4send(v.key) = substring(properties from place + 2 for 4)
    join property_names p on p.key = v.name_key
    group by n
  ), spelled as (
    select distinct n, u.id as who, (extract(epoch from at) * 1000)::bigint as at, m.id as name, c.id as context,
      t.id as track, t.artist, t.album, t.genre, t.title, t.release_date, t.attributes, p.properties,
      nullif(ms_played, -1) as ms, nullif(value, 'NaN') as value,
      case when m.id <> 'play' then null when listened >= 0 then listened = 1 else ms_played >= 30000 end as listened
    from entries e join users u on u.key = user_key join event_names m on m.key = name_key
    left join tracks t on t.key = track_key left join contexts c on c.key = context_key
    left join properties p using (n)
  ), discoveries as (
    select * from spelled d where name = 'play' and context is not null and not exists (
      select from spelled l
      where (l.who, l.track) = (d.who, d.track) and l.listened and l.context is distinct from d.context and l.at < d.at)
  )
  select *,
    array(select context::text from discoveries d
          where (d.who, d.track) = (e.who, e.track) and d.context is distinct from e.context
            and d.at <= e.at and e.at < d.at + ${MONTH}) as follows,
    listened and row_number() over (partition by who, listened, track order by at, context nulls first) = 1 as first_of_track,
    listened and artist is not null
      and row_number() over (partition by who, listened, artist order by at, track, context nulls first) = 1 as first_of_artist
  from spelled e;
  create index on log (who, at);
  analyze log`;

/** A copy of the assignments, since Citus cannot plan the query of a readout if it names a distributed table. */
const ASSIGNMENTS = `
  drop table if exists assignment_log;
  create temp table assignment_log as
  select e.id as experiment, u.id as who, v.id as variant, (extract(epoch from assigned_at) * 1000)::bigint as at
  from assignments a join users u on u.key = user_key join labels v on v.key = variant_key
  join experiments e on e.key = a.experiment_key`;

const text = pg.escapeLiteral;
const among = (column, values) => `${column} = any(array[${values.map(text)}]::text[])`;
const all = (conditions) => `(${["true", ...conditions.filter(Boolean)].join(" and ")})`;

const passes = (column, conditions = []) =>
  all(
    conditions.map((condition) => {
      const value = `${column} ->> ${text(condition.name)}`;
      return condition.in ? among(value, condition.in) : `(${among(value, condition.notIn)}) is not true`;
    }),
  );

const on = (surface) => (surface ? `context = ${text(surface)}` : "true");
const following = (surface) => (surface ? `${text(surface)} = any(follows)` : "follows <> '{}'");

const inSignal = (surface) =>
  `(name = 'play' and ${on(surface)} or listened and ${following(surface)}
    or ${among("name", ACTIONS)} and (${on(surface)} or ${following(surface)}))`;

function ofTracks({ ids, artists, albums, genres, attributes, releasedFrom, releasedTo, search }: any) {
  return all([
    "track is not null",
    ids && among("track", ids),
    artists && among("artist", artists),
    albums && among("album", albums),
    genres && among("genre", genres),
    passes("attributes", attributes),
    releasedFrom && `release_date >= ${text(releasedFrom)}`,
    releasedTo && `release_date <= ${text(releasedTo)}`,
    search && `concat_ws(' ', track, title, artist, album) ilike ${text(`%${search}%`)}`,
  ]);
}

function kept({ names = ["play"], listened, place = "ON", firstListen, properties, tracks }: any, surface) {
  const places = { ON: on(surface), FOLLOWING: following(surface) };
  return all([
    among("name", names),
    listened !== undefined && `listened = ${listened}`,
    places[place] ?? `(${places.ON} or ${places.FOLLOWING})`,
    firstListen && `first_of_${firstListen}`,
    passes("properties", properties),
    tracks && ofTracks(tracks),
  ]);
}

/** A measure of the user `s.who` in [from, to). `only` is a further condition on the events. */
function tallied(
  { tally = "COUNT", events = {}, property = "", love }: any,
  { surface, only = "true" },
  from,
  to,
) {
  const rows = `log where who = s.who and at >= ${from} and at < ${to} and ${only}`;
  if (love) {
    return `(select coalesce(${love}(n), 0)::float from (
      select count(*) as n from ${rows} and ${inSignal(surface)} and listened is not false group by track) loves)`;
  }
  const aggregate = {
    COUNT: "count(*)",
    ANY: "least(count(*), 1)",
    MINUTES: "sum(ms) / 60000.0",
    VALUE: "sum(value::numeric)",
    TRACKS: "count(distinct track)",
    ARTISTS: "count(distinct artist)",
    GENRES: "count(distinct genre)",
    DAYS: `count(distinct at / ${DAY})`,
    PROPERTY_VALUES: `count(distinct properties ->> ${text(property)})`,
  }[tally];
  return `(select coalesce(${aggregate}, 0)::float from ${rows} and ${kept(events, surface)})`;
}

/** 1970-01-05 was a Monday. */
const mondayOf = (time) => `(${time} - (${time} - ${4 * DAY}) % ${WEEK})`;

/** A declared end may cut the last covered day short. */
const covered = (from, to) =>
  `(${to} <= (select at from log_end) and (select count(*) from covered where day > ${from} - ${DAY} and day < ${to}) = (${to} - 1) / ${DAY} - (${from}) / ${DAY} + 1)`;

/**
 * The baseline of `s.who` for `week`, or no row under two weeks. A user's first week is the first with a signal, or in
 * which the measure is not 0.
 */
function baseline(measure, scope, week) {
  return `(
    select count(*)::integer as weeks, avg(y) as mean, stddev_samp(y) as deviation from (
      select ${tallied(measure, scope, "w", `w + ${WEEK}`)} as y
      from generate_series(${week} - 8::bigint * ${WEEK}, ${week} - ${WEEK}, ${WEEK}) as w
      where ${covered("w", `w + ${WEEK}`)}
        and (exists (select from log where who = s.who and at < w + ${WEEK} and ${inSignal(scope.surface)})
          or exists (select from generate_series(${MONDAY - WEEK}, w, ${WEEK}) as earlier
                     where ${tallied(measure, scope, "earlier", `earlier + ${WEEK}`)} <> 0))
    ) weeks having count(*) >= 2)`;
}

/** Null where there is no baseline, as `b.mean` then is. */
const zScore = (value) => `(${value} - b.mean) / greatest(b.deviation, 1)`;

/** The fields of the user `s.who` at a time: their last row by then, or else their first. */
const fieldsAt = (time) =>
  `(select fields from traits where who = s.who order by since <= ${time} desc, abs(since - ${time}) limit 1)`;

function ofUsers({ attributes, minAge, ids }: any = {}, time) {
  return all([
    passes(fieldsAt(time), attributes),
    minAge && `(${fieldsAt(time)} ->> 'age')::integer >= ${minAge}`,
    ids && among("s.who", ids),
  ]);
}

function scopeOf(metric, surface) {
  return { surface: metric.wholeLog ? null : (metric.surface ?? surface) };
}

export class PlainSql {
  client;

  async open(url) {
    this.client = new pg.Client(url);
    await this.client.connect();
    await this.client.query("set jit = off");
    return this;
  }

  close() {
    return this.client.end();
  }

  async rows(statement) {
    return (await this.client.query(statement)).rows;
  }

  /** Reads the stored events and assignments afresh. Each of `users` has all of a user's fields from `since` on. */
  async refresh({ users, coveredDays, logEnd }) {
    const traits = users.map(({ id, since, age, attributes }) => ({
      who: id,
      since: Date.parse(since),
      fields: { age, ...attributes },
    }));
    await this.client.query(`${LOG}; ${ASSIGNMENTS};
      drop table if exists traits, covered, log_end;
      create temp table log_end as select ${logEnd} as at;
      create temp table traits as select * from
        jsonb_to_recordset(${text(JSON.stringify(traits))}) as (who text, since bigint, fields jsonb);
      create temp table covered as select unnest(array[${coveredDays}]::bigint[]) as day;
      create index on covered (day);
      analyze traits, covered`);
  }

  /** `part` narrows it to the users of an attribute's value or of some ages, or to the events of a property's value. */
  trend({ metric, surface, grain, users }: any, starts, part: any = {}) {
    const { measure, per } = definitionOf(metric);
    const scope = { ...scopeOf(metric, surface), only: passes("properties", part.properties) };
    const end = `start + ${grain === "DAY" ? DAY : WEEK}`;
    const value = tallied(measure, scope, "start", end);
    const has = (condition, from) =>
      `exists (select from log where who = s.who and at >= ${from} and at < ${end} and ${condition})`;
    return this.rows(`
      with audience as materialized (
        select start, ${has(inSignal(scope.surface), "start")} as active,
          ${metric.normalized ? `case when ${covered("start", end)} then ${zScore(value)} end` : value} as y,
          ${per ? tallied(per, scope, "start", end) : 1} as x
        from (select distinct who from log) s cross join unnest(array[${starts}]::bigint[]) as start
        ${metric.normalized ? `left join lateral ${baseline(measure, scope, "start")} b on true` : ""}
        where ${has(`(${on(scope.surface)} or ${inSignal(scope.surface)})`, `start - ${MONTH}`)}
          and ${ofUsers(users, "start")} and ${passes(fieldsAt("start"), part.attributes)}
          and ${part.ages ? `(${fieldsAt("start")} ->> 'age')::integer between ${part.ages.join(" and ")}` : "true"}
      )
      select to_char(to_timestamp(start / 1000) at time zone 'UTC', 'YYYY-MM-DD') as start,
        ${covered("start", end)} as complete, count(y)::integer as users,
        (count(*) filter (where active))::integer as "activeUsers",
        ${per ? "case when sum(x) > 1e-9 then sum(y) / sum(x) end" : "avg(y)"} as mean
      from unnest(array[${starts}]::bigint[]) as start left join audience using (start)
      group by start order by 1`);
  }

  /** One user's weeks, as `MetricWeek` has them. */
  async weeks({ id, metric, surface }: any, mondays) {
    const { measure, per } = definitionOf(metric);
    const scope = scopeOf(metric, surface);
    const rows = await this.rows(`
      select to_char(to_timestamp(week / 1000) at time zone 'UTC', 'YYYY-MM-DD') as week, complete,
        ${per ? "case when x > 1e-9 then y / x end" : "y"} as value,
        case when b.weeks > 0 then json_build_object('weeks', b.weeks, 'mean', b.mean, 'standardDeviation', b.deviation) end as baseline,
        case when complete then ${zScore("y")} end as "zScore",
        case when complete and y >= 0 and b.mean >= 0 then (y + 1) / (b.mean + 1) end as ratio
      from (select ${text(id)}::text as who) s cross join unnest(array[${mondays}]::bigint[]) as week
      cross join lateral (
        select ${covered("week", `week + ${WEEK}`)} as complete, ${tallied(measure, scope, "week", `week + ${WEEK}`)} as y,
          ${per ? tallied(per, scope, "week", `week + ${WEEK}`) : 1} as x) tallies
      left join lateral ${baseline(measure, scope, "week")} b on ${!per}
      order by 1`);
    return rows.map((row) => (metric.normalized ? { ...row, value: row.zScore } : row));
  }

  /** Each variant's users and mean: in the whole experiment, or in its `week` counted from 0. */
  variants({ experiment, metric, surface, cuped, endsAt, users, week }: any) {
    const { measure, per } = definitionOf(metric);
    const scope = scopeOf(metric, surface);
    const window = week === undefined ? metric.window : { fromDay: 7 * week, toDay: 7 * week + 7 };
    const after = (days) => `(assigned + ${days * DAY})`;
    const [from, to] = window ? [after(window.fromDay), after(window.toDay)] : ["assigned", `${endsAt}`];
    const firstWeek = mondayOf(`(assigned + ${WEEK - 1})`);
    const weekly = tallied(measure, scope, "monday", `monday + ${WEEK}`);
    const meanOfWeeks = `(
      select avg(${metric.normalized ? zScore(weekly) : weekly})
      from generate_series(${firstWeek}, least(${endsAt}, (select at from log_end)) - ${WEEK}, ${WEEK}) as monday
      left join lateral ${baseline(measure, scope, mondayOf("assigned"))} b on true
      where ${covered("monday", `monday + ${WEEK}`)}
        and ${week === undefined ? `monday >= ${from} and monday + ${WEEK} <= ${to}` : `monday = ${firstWeek} + ${week * WEEK}`})`;
    const byWeeks = metric.normalized || measure.love;
    const over = window ? `${to} <= ${endsAt} and ${covered(from, to)}` : "true";
    const earlier = cuped && !byWeeks ? tallied(measure, scope, `assigned - ${MONTH}`, "assigned") : "0";
    return this.rows(`
      with entrants as (
        select who, min(variant) as variant, min(at) as assigned from assignment_log
        where experiment = ${text(experiment)} and at < ${endsAt} group by 1
      ), observed as materialized (
        select variant, ${per ? tallied(per, scope, from, to) : earlier} as x,
          ${byWeeks ? meanOfWeeks : `case when ${over} then ${tallied(measure, scope, from, to)} end`} as y
        from entrants s where ${ofUsers(users, "assigned")}
      ), counted as (select * from observed where y is not null)
      select variant, count(y)::integer as users,
        ${per ? "case when sum(x) > 1e-9 then sum(y) / sum(x) end" : "avg(y - theta * (x - centre))"} as mean
      from unnest(array['control', 'other']) as variant left join counted using (variant)
      cross join (
        select case when var_samp(x) > 1e-18 then regr_slope(y, x) else 0 end as theta, avg(x)::float as centre from counted) slope
      group by 1 order by 1`);
  }
}
