import { DAY, dayOf, isoDay, startOfPeriod, weekOf, type Grain } from "../../runtime/calendar.js";
import { badInput } from "../../runtime/reprise-error.js";
import type { Reader } from "../../store/db/reader.js";
import { readCoverage } from "../coverage/coverage.js";
import { mondayOf } from "../weeks/surface.js";
import {
  DEFAULT_WEEKS,
  MOST_WEEKS,
  seriesWeeks,
  type SeriesWeek,
  type WeekRange,
} from "../weeks/week-range.js";

/** How a trend presents one of its weeks or days. */
export interface Period extends SeriesWeek {
  start: string;
}

/** The weeks or days of a trend, by their numbers. It has none if `last` is below `first`. */
export interface Periods {
  grain: Grain;
  first: number;
  last: number;
  /** When each begins. */
  starts: number[];
  described: Period[];
}

/** By default a trend ends with the log's end, complete or not, and is 12 weeks long. */
export async function trendPeriods(reader: Reader, grain: Grain, range: WeekRange): Promise<Periods> {
  const numbers = await (grain === "WEEK" ? seriesWeeks : seriesDays)(reader, range);
  const coverage = await readCoverage(reader);
  const starts = numbers.map((period) => startOfPeriod(grain, period));
  const described = starts.map((start) => ({
    start: isoDay(start),
    week: mondayOf(weekOf(start)),
    complete:
      grain === "WEEK" ? coverage.completeWeeks.has(weekOf(start)) : coverage.covers(start, start + DAY),
    settled: coverage.isSettled(start),
  }));
  return { grain, first: numbers.at(0) ?? 0, last: numbers.at(-1) ?? -1, starts, described };
}

async function seriesDays(reader: Reader, { from, to }: WeekRange): Promise<number[]> {
  if (from && to && from > to) throw badInput("from", isoDay(from.getTime()), "a day up to `to`");
  const last = dayOf(to ? to.getTime() : (await readCoverage(reader)).end - 1);
  if (last === -Infinity) return [];
  const first = from ? dayOf(from.getTime()) : last - 7 * DEFAULT_WEEKS + 1;
  if (last - first >= MOST_WEEKS)
    throw badInput(
      "from",
      isoDay(first * DAY),
      `a day at most ${MOST_WEEKS} days before the end, ${isoDay(last * DAY)}`,
    );
  return Array.from({ length: Math.max(0, last - first + 1) }, (_, index) => first + index);
}
