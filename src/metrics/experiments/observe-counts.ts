import { reduce } from "../../engine/reduce.js";
import { DAY, WEEK } from "../../runtime/calendar.js";
import type { Reader } from "../../store/db/reader.js";
import { LISTENS, SKIPS } from "../../store/events/signals.js";
import { readCoverage, type Coverage } from "../coverage/coverage.js";
import type { Metric } from "../trend/metric.js";
import {
  COUNT_IN_WINDOWS,
  COUNT_REACTIONS,
  DAYS_PLAYED,
  isReaction,
  type Window,
} from "./count-in-windows.js";
import type { Observations } from "./estimate.js";
import type { Measurement } from "./observe.js";
import { joinColumns } from "./observed-part.js";
import type { ObservedUsers } from "./observed-users.js";

export type CountedMetric = Extract<Metric, { kind: "count" | "ACTIVE_DAYS" | "SKIP_RATE" }>;

export function isCountedMetric(metric: Metric): metric is CountedMetric {
  return ["count", "ACTIVE_DAYS", "SKIP_RATE"].includes(metric.kind);
}

/** A day that the log lacks is lacking in every variant, so it weakens CUPED but cannot bias it. */
const BEFORE = { from: -28 * DAY, to: 0 };

/** Observes the metrics that count events, from assignment on or in its `nth` seven days, in one pass. */
export async function observeCounts(
  reader: Reader,
  { surface, cohort, cuped }: Measurement,
  metrics: CountedMetric[],
  nth: number | null,
): Promise<Observations[]> {
  if (metrics.length === 0) return [];
  const after = nth === null ? { from: 0, to: Infinity } : { from: (nth - 1) * WEEK, to: nth * WEEK };
  const windows = cuped ? [after, BEFORE] : [after];
  const counts = [...new Set(metrics.flatMap(countsOf))];
  const question = { surface: surface.key, cohort: cohort.part, windows, counts };
  const parts = await (counts.every(isReaction)
    ? reduce(reader, COUNT_REACTIONS, question, cohort.users)
    : reduce(reader, COUNT_IN_WINDOWS, question, cohort.users));
  const columns = joinColumns(parts, windows.length * counts.length, cohort.size);
  const column = (count: number, window: Window): Float64Array =>
    columns[windows.indexOf(window) * counts.length + counts.indexOf(count)];

  for (const user of usersLeftOut(await readCoverage(reader), cohort, after))
    for (const count of counts) column(count, after)[user] = NaN;
  return metrics.map((metric) => {
    const [count] = countsOf(metric);
    const y = column(count, after);
    if (metric.kind === "SKIP_RATE")
      return { kind: "ratio", y, x: column(LISTENS, after).map((listens, user) => listens + y[user]) };
    return cuped ? { kind: "cuped", y, x: column(count, BEFORE) } : { kind: "mean", y };
  });
}

/** The first is the metric's own, or its numerator. */
function countsOf(metric: CountedMetric): number[] {
  if (metric.kind === "count") return [metric.signal];
  return metric.kind === "ACTIVE_DAYS" ? [DAYS_PLAYED] : [SKIPS, LISTENS];
}

/** The positions of those with no time of assignment, or whose window should be over and is not: they would look quiet. */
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
