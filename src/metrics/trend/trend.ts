import { badInput } from "../../runtime/reprise-error.js";
import type { Interval } from "../../stats/inference/interval.js";
import { Moments, summarise } from "../../stats/inference/moments.js";
import type { Maybe } from "../../store/catalog/filters.js";
import type { Reader } from "../../store/db/reader.js";
import { readCoverage } from "../coverage/coverage.js";
import { reduceSeries } from "../weeks/reduce-series.js";
import { findSurface, surfaceQuestion, type Surface } from "../weeks/surface.js";
import { describeWeek, seriesWeeks, type SeriesQuestion, type SeriesWeek } from "../weeks/week-range.js";
import { parseMetric, type Metric, type MetricInput } from "./metric.js";
import { SUM_WEEKS, type TrendSums } from "./sum-weeks.js";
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
 * A metric's mean over each week's audience: those who used the surface in that week or the 28 days before. Its idle
 * members count, or driving users away would raise the mean. Those long gone do not, or a steady service would sink.
 */
export async function trend(reader: Reader, question: TrendQuestion): Promise<TrendPoint[]> {
  const metric = parseMetric(question.metric, "metric");
  const weeks = await seriesWeeks(reader, question);
  const coverage = await readCoverage(reader);
  const asked = await findSurface(reader, question.surface);
  const surface = metric.wholeLog ? await findSurface(reader, null) : asked;
  const rule = await ruleOf(reader, surface, metric);
  if (weeks.length === 0) return [];

  const sums = { ...surfaceQuestion(surface), rule, first: weeks[0], last: weeks[weeks.length - 1] };
  const partials = await reduceSeries(reader, SUM_WEEKS, sums, weeks, question);
  return weeks.map((week, position) => {
    const moments = new Moments();
    for (const partial of partials) moments.merge(partial.moments[position]);
    const estimate = metric.kind === "SKIP_RATE" ? moments.ratio() : moments.mean();
    return {
      ...describeWeek(coverage, week),
      users: estimate.n,
      activeUsers: partials.reduce((sum, { active }) => sum + active[position], 0),
      ...summarise(estimate),
    };
  });
}

async function ruleOf(reader: Reader, surface: Surface, metric: Metric): Promise<TrendSums["rule"]> {
  if (metric.kind === "outcome") {
    throw badInput(
      "metric.outcome",
      metric.outcome,
      "none: an outcome belongs to an experiment and has no weeks",
    );
  }
  return metric.kind === "SKIP_RATE" ? { kind: metric.kind } : weeklyRule(reader, surface, metric);
}
