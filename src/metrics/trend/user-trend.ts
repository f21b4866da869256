import { Timeline } from "../../engine/layout/timeline.js";
import { TIMELINES } from "../../engine/projections.js";
import { readEach } from "../../engine/read-each.js";
import { orNull } from "../../stats/inference/moments.js";
import type { Maybe } from "../../store/catalog/filters.js";
import type { Reader } from "../../store/db/reader.js";
import { WeekSet } from "../coverage/week-set.js";
import { isTallied, measuresOf, type MetricInput } from "../definitions/metric.js";
import { planPeriods } from "../measures/plan-periods.js";
import { TalliedPeriods } from "../measures/tallied-periods.js";
import { mondayOf, readRecords } from "../weeks/surface.js";
import { normalizedWeek } from "../weeks/user-week.js";
import { WeeklyRecord, type Baseline } from "../weeks/weekly-record.js";
import { resolveOverTime, surfaceOf } from "./trend.js";
import { weeklyRule } from "./weekly-rule.js";
import { weeklyValue } from "./weekly-value.js";

/** A metric in one week of one user. Only a measure that is no ratio has a baseline. */
export interface MetricWeek {
  week: string;
  complete: boolean;
  value: number | null;
  baseline: Baseline | null;
  zScore: number | null;
  ratio: number | null;
}

/** Some weeks of one user, in ascending order. */
export interface WeeksWanted {
  user: number;
  weeks: number[];
}

const NOT_NORMALIZED = { baseline: null, zScore: null, ratio: null };

/** A metric in each of the wanted weeks, idle or not. */
export async function metricWeeks(
  reader: Reader,
  wanted: readonly WeeksWanted[],
  question: { metric: MetricInput; surface: Maybe<string> },
): Promise<MetricWeek[][]> {
  const metric = await resolveOverTime(reader, question.metric);
  const surface = await surfaceOf(reader, metric, question.surface);
  const users = wanted.map(({ user }) => user);
  const describe = (week: number): Pick<MetricWeek, "week" | "complete"> => ({
    week: mondayOf(week),
    complete: surface.complete.has(week),
  });

  if (!isTallied(metric)) {
    const rule = await weeklyRule(reader, surface, metric);
    const allWeeks = [...new Set(wanted.flatMap(({ weeks }) => weeks))].sort((a, b) => a - b);
    const valueOf = rule && weeklyValue(rule, new WeekSet(allWeeks));
    const recordOf = await readRecords(reader, surface, users);
    return wanted.map(({ user, weeks }) =>
      weeks.map((week) => {
        const value = orNull(valueOf?.(user, recordOf(user), week, week, week) ?? NaN);
        return { ...describe(week), ...NOT_NORMALIZED, value };
      }),
    );
  }

  const periods = new TalliedPeriods(await planPeriods(reader, surface.key, measuresOf(metric)));
  const record = new WeeklyRecord(surface.complete, periods);
  const timelines = await readEach(reader, TIMELINES, users);
  return wanted.map(({ user, weeks }, index) => {
    if (user !== wanted.at(index - 1)?.user || index === 0)
      periods.read(timelines.get(user) ?? new Timeline());
    return weeks.map((week) => {
      if (metric.kind === "ratio") {
        const per = record.total(week, 1);
        return { ...describe(week), ...NOT_NORMALIZED, value: per > 0 ? record.total(week, 0) / per : null };
      }
      const own = normalizedWeek(record, week, 0);
      return { ...describe(week), ...own, value: metric.kind === "normalized" ? own.zScore : own.value };
    });
  });
}
