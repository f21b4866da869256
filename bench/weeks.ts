import { SURFACE } from "../seeds/weekly.js";
import { race } from "./race.js";
import { withService, type Service } from "./service.js";
import { duration, medianTime, report, timeOnce } from "./timing.js";
import { COUNTED, WEEKLY, WEEKLY_LISTENS, weekNumber } from "./weekly-log.js";

interface Point {
  users: number;
  mean: number | null;
}

const ON_PLAYLIST = `surface: "${SURFACE}"`;
const FIT = `mutation { fitSatisfactionModel(${ON_PLAYLIST}, question: "this_week") { version } }`;

const ONE_USER = `{ user(id: "u000042") { weeks(${ON_PLAYLIST}) {
  week complete counts { listens skips saves playlistAdds artistViews albumViews downstream }
  normalized(signal: SAVES) { value baseline { mean standardDeviation weeks } zScore ratio }
  trackLove { max sum topTrack { id } } tracks { track { id } love counts { listens } } goalCluster { goal }
  predictedSatisfaction satisfactionExplanation { base contributions { group value } } surveyedSatisfaction } } }`;

function trendOf(metric: string): string {
  return `{ trend(metric: {metric: ${metric}}, ${ON_PLAYLIST}) { week complete users activeUsers mean interval { lower upper } } }`;
}

/** `weekly` gives each user-week's `n`. Idle weeks count for four weeks after an active one. */
function trendSql(weekly: string, normalized: boolean): string {
  const zScore =
    "case when count(*) over past >= 2 then (n - avg(n) over past) / greatest(stddev_samp(n) over past, 1) end";
  if (!normalized) {
    // Each active week keeps its user in the audience until their next one, or for five weeks. So no grid is needed.
    return `
      with ${weekly},
      stays as (
        select week, n, least(week + 5, lead(week, 1, 12) over (partition by user_id order by week)) as until from weekly
      ),
      sums as (select week, until, count(*) as users, sum(n) as total, sum(n * n) as squares from stays group by all)
      select sum(users)::integer as users, sum(total * (week = shown)::integer) / sum(users) as mean,
             sum(squares * (week = shown)::integer)
      from sums join range(12) as series (shown) on shown >= week and shown < until group by shown order by shown`;
  }
  return `
    with ${weekly},
    grid as (
      select user_id, week, coalesce(n, 0) as n, n is not null as active
      from (select user_id, unnest(range(min(week), 12)) as week from weekly group by user_id) left join weekly using (user_id, week)
    ),
    valued as (
      select week, ${zScore} as value from grid
      window past as (partition by user_id order by week rows between 8 preceding and 1 preceding)
      qualify bool_or(active) over (partition by user_id order by week rows 4 preceding)
    )
    select count(value)::integer as users, avg(value) as mean, stddev_samp(value) from valued group by week order by week`;
}

async function raceTrends(service: Service): Promise<void> {
  const downstream = `${COUNTED},
    weekly as (select user_id, ${weekNumber("ts")} as week, count_if(downstream)::integer as n from counted group by all)`;
  const figures = (points: Point[]): string[] =>
    points.map(({ users, mean }) => `${users} ${mean?.toFixed(8) ?? "none"}`);
  const signals = { DOWNSTREAM: downstream, LISTENS: WEEKLY_LISTENS };
  for (const [signal, sql] of Object.entries(signals)) {
    for (const normalized of [false, true]) {
      await race(service, {
        name: `trend of ${signal.toLowerCase()}${normalized ? ", normalised" : ""}`,
        target: 10,
        query: trendOf(`${signal}, normalized: ${String(normalized)}`),
        sql: trendSql(sql, normalized),
        ours: ({ trend }: { trend: Point[] }) => figures(trend),
        theirs: figures,
      });
    }
  }
}

export async function benchWeeks(scale: number): Promise<void> {
  const oneUser = (service: Service): Promise<number> => medianTime(() => service.ask(ONE_USER), 101);
  const onTenth = await withService(WEEKLY, scale / 10, async (service) => {
    await service.ask(FIT);
    return oneUser(service);
  });
  await withService(WEEKLY, scale, async (service) => {
    const time = async (name: string, query: string): Promise<void> =>
      report(name, duration(await medianTime(() => service.ask(query))));
    report("the first trend after a start", duration(await timeOnce(() => service.ask(trendOf("SAVES")))));
    await service.ask(FIT);
    const onWhole = await oneUser(service);
    report(
      "one user's weeks, every field",
      `${duration(onWhole)}, on a tenth of the log ${duration(onTenth)}`,
      {
        text: "no longer",
        met: onWhole <= onTenth,
      },
    );
    await raceTrends(service);
    report(
      "trend of satisfaction, a new model",
      duration(await timeOnce(() => service.ask(trendOf("SATISFACTION")))),
    );
    await time("the same with no week changed", trendOf("SATISFACTION"));
    await time("goals' shares by week", `{ goalClusters(${ON_PLAYLIST}) { weeks { shares { share } } } }`);
    await time("satisfaction by love", `{ satisfactionByLove(${ON_PLAYLIST}) { byMax { explained } } }`);
    await time(
      "a page of 1,000 user-weeks",
      `{ userWeeks(${ON_PLAYLIST}, first: 1000) { totalCount nodes { user { id } week counts { saves } } } }`,
    );
  });
}
