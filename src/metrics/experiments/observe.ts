import { reduce } from "../../engine/reduce.js";
import type { Reader } from "../../store/db/reader.js";
import { readOutcome } from "../../store/experiments/outcomes.js";
import type { LogMetric, Metric } from "../trend/metric.js";
import { weeklyRule } from "../trend/weekly-rule.js";
import { surfaceQuestion } from "../weeks/surface.js";
import { capOutliers } from "./cap-outliers.js";
import type { Observations } from "./estimate.js";
import { MEAN_OF_WEEKS } from "./mean-of-weeks.js";
import { modelVersionFor, surfaceFor, type Measurement } from "./measurement.js";
import { countsEvents, observeCounts } from "./observe-counts.js";
import { joinColumns } from "./observed-users.js";
import { obstacleTo, requireOutcome, whySurfaceIsEmpty } from "./obstacles.js";

/**
 * Each metric's value for each user: from assignment to the end, or in the `nth` week since assignment (from 1).
 * A metric that cannot be measured yet has no values and says why, so that the others can still be read.
 */
export async function observe(
  reader: Reader,
  measurement: Measurement,
  metrics: Metric[],
  nth: number | null = null,
): Promise<Observations[]> {
  const { keys, capPercentile } = measurement;
  const observed = new Map<Metric, Observations>();
  const keep = (metric: Metric, values: Observations): unknown =>
    observed.set(metric, capPercentile === null ? values : capOutliers(values, capPercentile));
  const ofLog: LogMetric[] = [];
  for (const metric of metrics) {
    const missing = await obstacleTo(reader, measurement, metric);
    if (missing) observed.set(metric, { kind: "mean", y: new Float64Array(keys.size).fill(NaN), missing });
    else if (metric.kind === "outcome") keep(metric, await observeOutcome(reader, measurement, metric.name));
    else ofLog.push(metric);
  }
  for (const wholeLog of new Set(ofLog.map((metric) => metric.wholeLog))) {
    const some = ofLog.filter((metric) => metric.wholeLog === wholeLog);
    const [counted, weekly] = [some.filter(countsEvents), some.filter((metric) => !countsEvents(metric))];
    const surface = await surfaceFor(reader, measurement, wholeLog);
    const [counts, means] = await Promise.all([
      observeCounts(reader, { ...measurement, surface }, counted, nth),
      observeWeeks(reader, { ...measurement, surface }, weekly, nth),
    ]);
    const missing = await whySurfaceIsEmpty(reader, surface);
    counted.forEach((metric, index) => keep(metric, { ...counts[index], missing }));
    weekly.forEach((metric, index) => keep(metric, { kind: "mean", y: means[index], missing }));
  }
  return metrics.flatMap((metric) => observed.get(metric) ?? []);
}

async function observeWeeks(
  reader: Reader,
  measurement: Measurement,
  metrics: LogMetric[],
  nth: number | null,
): Promise<Float64Array[]> {
  if (metrics.length === 0) return [];
  const { surface, observedUsers, keys } = measurement;
  const version = modelVersionFor(measurement, surface.name);
  const rules = await Promise.all(metrics.map((metric) => weeklyRule(reader, surface, metric, version)));
  const question = { ...surfaceQuestion(surface), observedUsers, rules, nth };
  return joinColumns(await reduce(reader, MEAN_OF_WEEKS, question, keys), rules.length, keys.size);
}

async function observeOutcome(reader: Reader, measurement: Measurement, name: string): Promise<Observations> {
  const { keys } = measurement.keys;
  const { experiment, outcome } = await requireOutcome(reader, measurement, name);
  const { users, values } = await readOutcome(reader, experiment, outcome);
  const byKey = new Float64Array((keys.at(-1) ?? 0) + 1).fill(NaN);
  users.forEach((user, row) => (byKey[user] = values[row]));
  return { kind: "mean", y: new Float64Array(keys.length).map((_, position) => byKey[keys[position]]) };
}
