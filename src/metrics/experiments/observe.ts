import { reduce } from "../../engine/reduce.js";
import { DAY, WEEK } from "../../runtime/calendar.js";
import type { Reader } from "../../store/db/reader.js";
import { readOutcome } from "../../store/experiments/outcomes.js";
import { readCoverage } from "../coverage/coverage.js";
import { BUILT_IN_METRICS } from "../trend/built-in-metrics.js";
import type { LogMetric, Metric } from "../trend/metric.js";
import { weeklyRule } from "../trend/weekly-rule.js";
import { surfaceQuestion } from "../weeks/surface.js";
import { capOutliers } from "./cap-outliers.js";
import { COUNT_IN_WINDOWS, COUNT_REACTIONS, isReaction, type Window } from "./count-in-windows.js";
import type { Observations } from "./estimate.js";
import { MEAN_OF_WEEKS } from "./mean-of-weeks.js";
import { modelVersionFor, surfaceFor, type Measurement } from "./measurement.js";
import { joinColumns } from "./observed-users.js";
import { obstacleTo, requireOutcome, whySurfaceIsEmpty } from "./obstacles.js";

/** CUPED's window. A day that the log lacks is lacking in every variant, so it weakens CUPED but cannot bias it. */
const BEFORE = { from: -28 * DAY, to: 0 };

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

/** Whether an experiment counts a metric's events from the moment of assignment, rather than averaging whole weeks. */
function countsEvents(metric: LogMetric): boolean {
  return metric.kind !== "normalized" && countsFor(metric).length > 0;
}

/** Observes the metrics that count events, from assignment on or in its `nth` seven days, in one pass. */
async function observeCounts(
  reader: Reader,
  { surface, observedUsers, keys, cuped }: Measurement,
  metrics: LogMetric[],
  nth: number | null,
): Promise<Observations[]> {
  if (metrics.length === 0) return [];
  const after = nth === null ? { from: 0, to: Infinity } : { from: (nth - 1) * WEEK, to: nth * WEEK };
  const windows = cuped ? [after, BEFORE] : [after];
  const counts = [...new Set(metrics.flatMap(countsFor))];
  const question = { surface: surface.key, observedUsers, windows, counts };
  const parts = await (counts.every(isReaction)
    ? reduce(reader, COUNT_REACTIONS, question, keys)
    : reduce(reader, COUNT_IN_WINDOWS, question, keys));
  const columns = joinColumns(parts, windows.length * counts.length, keys.size);
  const column = (count: number, window: Window): Float64Array =>
    columns[windows.indexOf(window) * counts.length + counts.indexOf(count)];

  // A user needs a time of assignment, and a week must be over and covered by the log, or they would look quiet.
  const coverage = await readCoverage(reader);
  const { assignedAt, endsAt } = observedUsers;
  const isWhole = (from: number, to: number): boolean => to <= endsAt && coverage.covers(from, to);
  for (let user = 0; user < assignedAt.length; user++) {
    const time = assignedAt[user];
    const isKept = nth === null ? !Number.isNaN(time) : isWhole(time + after.from, time + after.to);
    if (!isKept) for (const count of counts) column(count, after)[user] = NaN;
  }
  return metrics.map((metric) => {
    const [count, ...per] = countsFor(metric);
    const y = column(count, after);
    if (per.length > 0)
      return { kind: "ratio", y, x: per.map((part) => column(part, after)).reduce(addColumns) };
    return cuped ? { kind: "cuped", y, x: column(count, BEFORE) } : { kind: "mean", y };
  });
}

/** The metric's own count and, for a ratio, then those that add up to its denominator. */
function countsFor({ builtIn }: LogMetric): number[] {
  const { count, per } = BUILT_IN_METRICS[builtIn];
  return count === undefined ? [] : [count, ...(per?.counts ?? [])];
}

function addColumns(a: Float64Array, b: Float64Array): Float64Array {
  return a.map((value, user) => value + b[user]);
}
