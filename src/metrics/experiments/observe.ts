import { reduce } from "../../engine/reduce.js";
import type { Reader } from "../../store/db/reader.js";
import { pinnedVersion, type Definition } from "../../store/experiments/definition.js";
import type { Metric } from "../trend/metric.js";
import { weeklyRule, type WeeklyMetric } from "../trend/weekly-rule.js";
import { definedSurface, surfaceQuestion, type Surface } from "../weeks/surface.js";
import { capOutliers } from "./cap-outliers.js";
import type { Observations } from "./estimate.js";
import { MEAN_OF_WEEKS } from "./mean-of-weeks.js";
import { isCountedMetric, observeCounts, type CountedMetric } from "./observe-counts.js";
import { observeOutcome } from "./observe-outcome.js";
import { joinColumns } from "./observed-part.js";
import type { ObservedUsers } from "./observed-users.js";
import { obstacleTo, whySurfaceIsEmpty } from "./obstacles.js";

/** Who is measured, where and how. */
export interface Measurement {
  /** Of the metrics that are not on the whole log. */
  surface: Surface;
  cohort: ObservedUsers;
  cuped: boolean;
  capPercentile: number | null;
  /** Null in a rehearsal, which has no outcomes and takes the newest models. */
  experiment: { key: number; name: string; definition: Definition | null; timed: boolean } | null;
}

/**
 * Each metric's value for each user: from assignment to the end, or in the `nth` week since assignment (from 1).
 * A metric that cannot be measured yet has no values and says why, so that it does not take the others with it.
 */
export async function observe(
  reader: Reader,
  measurement: Measurement,
  metrics: Metric[],
  nth: number | null = null,
): Promise<Observations[]> {
  const { cohort, capPercentile } = measurement;
  const observed = new Map<Metric, Observations>();
  for (const metric of metrics) {
    const missing = (await obstacleTo(reader, measurement, metric))?.message;
    if (missing) observed.set(metric, { kind: "mean", y: new Float64Array(cohort.size).fill(NaN), missing });
  }
  const measurable = metrics.filter((metric) => !observed.has(metric));
  for (const wholeLog of [false, true]) {
    const some = measurable.filter((metric) => metric.wholeLog === wholeLog);
    if (some.length === 0) continue;
    const surface = wholeLog ? await definedSurface(reader, null) : measurement.surface;
    const values = await observeOnSurface(reader, { ...measurement, surface }, some, nth);
    some.forEach((metric, index) =>
      observed.set(
        metric,
        capPercentile === null ? values[index] : capOutliers(values[index], capPercentile),
      ),
    );
  }
  return metrics.flatMap((metric) => observed.get(metric) ?? []);
}

async function observeOnSurface(
  reader: Reader,
  measurement: Measurement,
  metrics: Metric[],
  nth: number | null,
): Promise<Observations[]> {
  const counted = metrics.filter(isCountedMetric);
  const weekly = metrics.filter(isWeekly);
  const [counts, means] = await Promise.all([
    observeCounts(reader, measurement, counted, nth),
    observeWeeks(reader, measurement, weekly, nth),
  ]);
  const missing = await whySurfaceIsEmpty(reader, measurement.surface);

  const observed: Observations[] = [];
  for (const metric of metrics) {
    if (metric.kind === "outcome") observed.push(await observeOutcome(reader, measurement, metric.outcome));
    else if (isCountedMetric(metric)) observed.push({ ...counts[counted.indexOf(metric)], missing });
    else observed.push({ kind: "mean", y: means[weekly.indexOf(metric)], missing });
  }
  return observed;
}

async function observeWeeks(
  reader: Reader,
  { surface, cohort, experiment }: Measurement,
  metrics: WeeklyMetric[],
  nth: number | null,
): Promise<Float64Array[]> {
  if (metrics.length === 0) return [];
  const modelVersion = experiment?.definition && pinnedVersion(experiment.definition, surface.name);
  const rules = await Promise.all(metrics.map((metric) => weeklyRule(reader, surface, metric, modelVersion)));
  const question = { ...surfaceQuestion(surface), cohort: cohort.part, rules, nth };
  return joinColumns(await reduce(reader, MEAN_OF_WEEKS, question, cohort.users), rules.length, cohort.size);
}

function isWeekly(metric: Metric): metric is Exclude<WeeklyMetric, CountedMetric> {
  return !isCountedMetric(metric) && metric.kind !== "outcome";
}
