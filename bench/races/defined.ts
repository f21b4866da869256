import { setTimeout as sleep } from "node:timers/promises";
import type { Service } from "../service.js";
import { duration, mediansOfRuns, report, timed } from "../timing.js";
import { HEATS, type Race } from "./race.js";
import { METRICS, readoutQuery } from "./readout.js";
import { scatteredEvents, writeToReprise } from "./scattered-events.js";
import { weekNumber } from "./sql.js";
import { FIRST_SHOWN, means, since, startOf, rowsOf, TREND_FIELDS, type TrendAnswer } from "./trends.js";

const PLATFORMS = ["android", "ios", "desktop", "web"];
const SUBSETS = 2 ** PLATFORMS.length - 2;

/** One of 28 conditions on the platform, so that no heat repeats a definition. */
function platformFilter(number: number): { graphql: string; sql: string } {
  const subset = 1 + (number % SUBSETS);
  const listed = PLATFORMS.filter((_, bit) => subset & (1 << bit));
  const isIn = Math.floor(number / SUBSETS) % 2 === 0;
  const isListed = `platform in (${listed.map((name) => `'${name}'::platform`).join()})`;
  return {
    graphql: `properties: [{name: "platform", ${isIn ? "in" : "notIn"}: ${JSON.stringify(listed)}}]`,
    sql: isIn ? isListed : `(platform is null or not ${isListed})`,
  };
}

const minutes = (number: number): string =>
  `{define: {measure: {tally: MINUTES, events: {${platformFilter(number).graphql}}}}}`;

const artists = (number: number): string =>
  `{define: {measure: {tally: ARTISTS, events: {listened: true, ${platformFilter(number).graphql}}}}}`;

export function minutesTrend(heat: number): Race<TrendAnswer> {
  return {
    name: "a new trend of minutes, by a property",
    target: 4,
    query: `{ trend(metric: ${minutes(heat)}) ${TREND_FIELDS} }`,
    sql: [
      `with active as (from events), counted as (from events where event = 'play' and ${platformFilter(heat).sql}),
       ${means("sum(ms_played) / 60000")}`,
    ],
    rowsOf,
  };
}

export function artistsTrend(heat: number): Race<TrendAnswer> {
  const listens = `events join tracks using (track_id)
    where event = 'play' and ms_played >= 30000 and ${platformFilter(heat).sql}`;
  return {
    name: "a new trend of distinct artists",
    target: 6,
    query: `{ trend(metric: ${artists(heat)}) ${TREND_FIELDS} }`,
    sql: [
      `with active as (from events), counted as (from ${listens}),
       ${means("count(distinct user_id::bigint << 32 | artist_id)")}`,
      // One row for each user and artist, with its weeks as bits.
      `with active as (from events),
       heard as (select bit_or(1 << ${weekNumber("ts")}) as weeks from ${listens} and ${since(FIRST_SHOWN)} group by user_id::bigint << 32 | artist_id),
       counted as (
         select ts, n from (select weeks, count(*) as n from heard group by weeks),
              range(${startOf(FIRST_SHOWN)}, ${startOf(FIRST_SHOWN + 12)}, interval 1 week) as shown (ts)
         where weeks >> ${weekNumber("ts")} & 1 = 1
       ),
       ${means("sum(n)")}`,
    ],
    rowsOf,
  };
}

/** Five metrics of each kind in one readout, against the mean of a readout of each kind alone. */
export async function raceSharedPasses(service: Service): Promise<void> {
  // With the seed of the races, their events would be sent again.
  const nextBatch = await scatteredEvents(service.duck, 2);
  const time = async (metrics: string[]): Promise<number> => {
    await writeToReprise(service, nextBatch());
    const onWholeLog = metrics.map((metric) => metric.replace(/}$/, ", wholeLog: true}"));
    const { time } = await timed(() => service.ask(readoutQuery(METRICS, `metrics: [${onWholeLog.join()}]`)));
    await sleep(100);
    return time;
  };
  let heat = 0;
  const [one, ten] = await mediansOfRuns(async () => {
    const numbers = [0, 1, 2, 3, 4].map((offset) => heat + offset);
    const alone = ((await time([minutes(heat)])) + (await time([artists(heat++)]))) / 2;
    return [alone, await time([...numbers.map(minutes), ...numbers.map(artists)])];
  }, HEATS);
  report(
    "a readout of ten such metrics",
    `${duration(ten)}, of one ${duration(one)}: ${(ten / one).toFixed(1)} times`,
    {
      text: "under 4 times",
      met: ten < 4 * one,
    },
  );
}
