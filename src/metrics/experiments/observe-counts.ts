import { DAY, WEEK } from "../../store/calendar.js";
import type { Reader } from "../../store/reader.js";
import { LISTENS, SKIPS } from "../../store/rollups/signals.js";
import { readCoverage, type Coverage } from "../coverage/coverage.js";
import type { Metric } from "../trend/metric.js";
import type { Cohort } from "./cohort.js";
import { countActiveDays } from "./count-active-days.js";
import { countSignals } from "./count-signals.js";
import type { Observations } from "./estimate.js";
import type { Measurement } from "./observe.js";
import type { Window } from "./scan-window.js";

type CountedMetric = Extract<Metric, { kind: "count" | "ACTIVE_DAYS" | "SKIP_RATE" }>;

/** A day that the log lacks is lacking in every variant, so it weakens CUPED but cannot bias it. */
const BEFORE = { from: -28 * DAY, to: 0 };

/** Observes the metrics that count events, from assignment on or in its `nth` seven days. Signals share their scans. */
export function countsObserver(
  reader: Reader,
  { surface, cohort, cuped }: Measurement,
  nth: number | null,
): (metric: CountedMetric) => Promise<Observations> {
  const after = nth === null ? { from: 0, to: Infinity } : { from: (nth - 1) * WEEK, to: nth * WEEK };
  const scans = new Map<Window, (signal: number) => Float64Array>();
  const countSignal = async (signal: number, window: Window): Promise<Float64Array> => {
    const countOf = scans.get(window) ?? (await countSignals(reader, surface, cohort, window));
    scans.set(window, countOf);
    return countOf(signal);
  };
  const count = (metric: CountedMetric, window: Window): Promise<Float64Array> =>
    metric.kind === "ACTIVE_DAYS"
      ? countActiveDays(reader, surface, cohort, window)
      : countSignal(metric.kind === "count" ? metric.signal : SKIPS, window);

  let leftOut: number[] | undefined;
  return async (metric) => {
    const y = await count(metric, after);
    leftOut ??= usersLeftOut(await readCoverage(reader), cohort, after);
    for (const user of leftOut) y[user] = NaN;
    if (metric.kind === "SKIP_RATE") {
      const listens = await countSignal(LISTENS, after);
      return { kind: "ratio", y, x: listens.map((count, user) => count + y[user]) };
    }
    return cuped ? { kind: "cuped", y, x: await count(metric, BEFORE) } : { kind: "mean", y };
  };
}

/** The positions of those with no time of assignment, or whose window should be over and is not: they would look quiet. */
function usersLeftOut(coverage: Coverage, { assignedAt, endsAt }: Cohort, { from, to }: Window): number[] {
  const leftOut: number[] = [];
  for (let user = 0; user < assignedAt.length; user++) {
    const time = assignedAt[user];
    const counts =
      to === Infinity ? !Number.isNaN(time) : time + to <= endsAt && coverage.covers(time + from, time + to);
    if (!counts) leftOut.push(user);
  }
  return leftOut;
}
