import { isoDay, startOfWeek, weekOf } from "../../runtime/calendar.js";
import type { KeySet } from "../../runtime/collections/key-set.js";
import { badInput } from "../../runtime/reprise-error.js";
import type { Maybe, UserFilter } from "../../store/catalog/filters.js";
import type { Reader } from "../../store/db/reader.js";
import { readCoverage, type Coverage } from "../coverage/coverage.js";
import type { WeekTurnout } from "./roll.js";
import { mondayOf } from "./surface.js";
import type { WeekSpan } from "./weekly-record.js";

/** Any day stands for its week. */
export interface WeekRange {
  from?: Maybe<Date>;
  to?: Maybe<Date>;
}

export interface SeriesQuestion extends WeekRange {
  users?: Maybe<UserFilter>;
  /** Narrows those who pass the filter further, for each period by its position in the series. */
  onlyIn?: (position: number) => KeySet;
  /** Is called with the users behind each period's figure, who may come in several batches. */
  onTurnout?: (position: number, turnout: WeekTurnout) => void;
}

export const DEFAULT_WEEKS = 12;
export const MOST_WEEKS = 1100;

/** An end that is left out is open. */
export function openSpan({ from, to }: WeekRange): WeekSpan {
  const first = from ? weekOf(from.getTime()) : -Infinity;
  const last = to ? weekOf(to.getTime()) : Infinity;
  if (from && first > last) throw badInput("from", isoDay(from.getTime()), "a day up to `to`");
  return { first, last };
}

/** How a series presents one of its weeks. */
export interface SeriesWeek {
  week: string;
  complete: boolean;
  settled: boolean;
}

export function describeWeek(coverage: Coverage, week: number): SeriesWeek {
  return {
    week: mondayOf(week),
    complete: coverage.completeWeeks.has(week),
    settled: coverage.isSettled(startOfWeek(week)),
  };
}

/** The weeks of a series. By default it ends with the week of the log's end, complete or not, and is 12 weeks long. */
export async function seriesWeeks(reader: Reader, range: WeekRange): Promise<number[]> {
  const span = openSpan(range);
  const last = range.to ? span.last : (await readCoverage(reader)).lastWeek;
  if (last === -Infinity) return [];
  const first = range.from ? span.first : last - DEFAULT_WEEKS + 1;
  if (last - first >= MOST_WEEKS) {
    const expected = `a day at most ${MOST_WEEKS} weeks before the end, ${mondayOf(last)}`;
    throw badInput("from", mondayOf(first), expected);
  }
  return Array.from({ length: Math.max(0, last - first + 1) }, (_, index) => first + index);
}
