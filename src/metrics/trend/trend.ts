import { badInput } from "../../runtime/reprise-error.js";
import type { Interval } from "../../stats/inference/interval.js";
import { Moments, summarise } from "../../stats/inference/moments.js";
import type { Maybe } from "../../store/catalog/filters.js";
import type { Reader } from "../../store/db/reader.js";
import { readCoverage } from "../coverage/coverage.js";
import { reduceSeries } from "../weeks/reduce-series.js";
import { findSurface, surfaceQuestion } from "../weeks/surface.js";
import { describeWeek, seriesWeeks, type SeriesQuestion, type SeriesWeek } from "../weeks/week-range.js";
import { BUILT_IN_METRICS } from "./built-in-metrics.js";
import { parseMetric, type MetricInput } from "./metric.js";
import { SUM_WEEKS } from "./sum-weeks.js";
import { weeklyRule } from "./weekly-rule.js";

export interface TrendQuestion extends SeriesQuestion {
  metric: MetricInput;
  surface?: Maybe<string>;
}

export interface TrendPoint extends SeriesWeek {
  users: number;
  activeUsers: number;
  mean: number | null;
  interval: Interval | null;
}

/**
 * A metric's mean over each week's audience: those who used the surface in that week or the 28 days before. Idle
 * members count, because otherwise driving users away would raise the mean. Users who left long ago do not, because
 * they would make a steady service seem to sink.
 */
export async function trend(reader: Reader, question: TrendQuestion): Promise<TrendPoint[]> {
  const metric = parseMetric(question.metric, "metric");
  const weeks = await seriesWeeks(reader, question);
  const coverage = await readCoverage(reader);
  const asked = await findSurface(reader, question.surface);
  const surface = metric.wholeLog ? await findSurface(reader, null) : asked;
  if (metric.kind === "outcome") {
    const expected = "none: an outcome belongs to an experiment and has no weeks";
    throw badInput("metric.outcome", metric.name, expected);
  }
  const rule = await weeklyRule(reader, surface, metric);
  if (weeks.length === 0) return [];

  const sums = { ...surfaceQuestion(surface), rule, first: weeks[0], last: weeks[weeks.length - 1] };
  const partials = await reduceSeries(reader, SUM_WEEKS, sums, weeks, question);
  return weeks.map((week, position) => {
    const moments = new Moments();
    for (const partial of partials) moments.merge(partial.moments[position]);
    const estimate = BUILT_IN_METRICS[metric.builtIn].per ? moments.ratio() : moments.mean();
    return {
      ...describeWeek(coverage, week),
      users: estimate.n,
      activeUsers: partials.reduce((sum, { active }) => sum + active[position], 0),
      ...summarise(estimate),
    };
  });
}
