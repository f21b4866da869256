import { reduce } from "../../engine/reduce.js";
import { DAY, WEEK } from "../../runtime/calendar.js";
import type { Reader } from "../../store/db/reader.js";
import { readCoverage, type Coverage } from "../coverage/coverage.js";
import { BUILT_IN_METRICS } from "../trend/built-in-metrics.js";
import type { LogMetric } from "../trend/metric.js";
import { COUNT_IN_WINDOWS, COUNT_REACTIONS, isReaction, type Window } from "./count-in-windows.js";
import type { Observations } from "./estimate.js";
import type { Measurement } from "./measurement.js";
import { joinColumns, type ObservedUsers } from "./observed-users.js";

/** Whether an experiment counts a metric's events from the moment of assignment, rather than averaging whole weeks. */
export function countsEvents(metric: LogMetric): boolean {
  return metric.kind !== "normalized" && countsOf(metric).length > 0;
}

/** CUPED's window. A day that the log lacks is lacking in every variant, so it weakens CUPED but cannot bias it. */
const BEFORE = { from: -28 * DAY, to: 0 };

/** Observes the metrics that count events, from assignment on or in its `nth` seven days, in one pass. */
export async function observeCounts(
  reader: Reader,
  { surface, observedUsers, keys, cuped }: Measurement,
  metrics: LogMetric[],
  nth: number | null,
): Promise<Observations[]> {
  if (metrics.length === 0) return [];
  const after = nth === null ? { from: 0, to: Infinity } : { from: (nth - 1) * WEEK, to: nth * WEEK };
  const windows = cuped ? [after, BEFORE] : [after];
  const counts = [...new Set(metrics.flatMap(countsOf))];
  const question = { surface: surface.key, observedUsers, windows, counts };
  const parts = await (counts.every(isReaction)
    ? reduce(reader, COUNT_REACTIONS, question, keys)
    : reduce(reader, COUNT_IN_WINDOWS, question, keys));
  const columns = joinColumns(parts, windows.length * counts.length, keys.size);
  const column = (count: number, window: Window): Float64Array =>
    columns[windows.indexOf(window) * counts.length + counts.indexOf(count)];

  for (const user of usersLeftOut(await readCoverage(reader), observedUsers, after))
    for (const count of counts) column(count, after)[user] = NaN;
  return metrics.map((metric) => {
    const [count, ...per] = countsOf(metric);
    const y = column(count, after);
    if (per.length > 0)
      return { kind: "ratio", y, x: per.map((part) => column(part, after)).reduce(addColumns) };
    return cuped ? { kind: "cuped", y, x: column(count, BEFORE) } : { kind: "mean", y };
  });
}

/** The metric's own count and, for a ratio, then those that add up to its denominator. */
function countsOf({ builtIn }: LogMetric): number[] {
  const { count, per } = BUILT_IN_METRICS[builtIn];
  return count === undefined ? [] : [count, ...(per?.counts ?? [])];
}

function addColumns(a: Float64Array, b: Float64Array): Float64Array {
  return a.map((value, user) => value + b[user]);
}

/**
 * The positions of the users who have no time of assignment, or whose window has an end and is not wholly covered by
 * the log and the experiment. Counting them would make them look quiet.
 */
function usersLeftOut(
  coverage: Coverage,
  { assignedAt, endsAt }: ObservedUsers,
  { from, to }: Window,
): number[] {
  const leftOut: number[] = [];
  for (let user = 0; user < assignedAt.length; user++) {
    const time = assignedAt[user];
    const counts =
      to === Infinity ? !Number.isNaN(time) : time + to <= endsAt && coverage.covers(time + from, time + to);
    if (!counts) leftOut.push(user);
  }
  return leftOut;
}
