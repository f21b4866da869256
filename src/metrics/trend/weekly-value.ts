import { firstAtLeast } from "../../runtime/collections/first-at-least.js";
import { SIGNALS } from "../../store/events/signals.js";
import type { WeekSet } from "../coverage/week-set.js";
import { Predictor, type PredictorParts } from "../satisfaction/predictor.js";
import type { WeeklyRecord } from "../weeks/weekly-record.js";
import { BUILT_IN_METRICS, type WeekFigure } from "./built-in-metrics.js";
import type { LogMetric } from "./metric.js";

/** A metric with whatever it needs from the store. It is plain data, so a reducer can be sent it. */
export interface WeeklyRule {
  metric: LogMetric;
  predictor?: PredictorParts;
  scores?: ScoreColumns;
}

/** Survey responses, sorted by user and then by week. One index is one response. */
export interface ScoreColumns {
  users: Int32Array;
  weeks: Int32Array;
  scores: Float64Array;
}

/** A user's mean over the weeks `first..last`, or NaN if they have none. Baselines are those of `baselineWeek`. */
export type WeeklyValue = (
  user: number,
  record: WeeklyRecord,
  first: number,
  last: number,
  baselineWeek: number,
) => number;

export function needsDetail({ metric }: WeeklyRule): boolean {
  return BUILT_IN_METRICS[metric.builtIn].detailed ?? false;
}

/** How to read the metric from a week's totals, unless its value takes more than those. */
export function figureOf({ metric }: WeeklyRule): WeekFigure | undefined {
  const { weekly } = BUILT_IN_METRICS[metric.builtIn];
  return typeof weekly === "function" && metric.kind !== "normalized" ? weekly : undefined;
}

/** Only the `counted` weeks enter a mean, and of those only the complete ones have a zScore or a prediction. */
export function weeklyValue(rule: WeeklyRule, counted: WeekSet): WeeklyValue {
  const { metric, scores } = rule;
  if (metric.kind === "normalized") {
    const signal = SIGNALS.indexOf(metric.builtIn);
    return (_, record, first, last, baselineWeek) =>
      record.zScore(first, signal, record.baseline(baselineWeek, signal), last);
  }
  if (rule.predictor) {
    const predictor = new Predictor(rule.predictor);
    return meanOverWeeks(counted, (_, record, week, baselineWeek) =>
      predictor.predict(record, week, baselineWeek),
    );
  }
  if (scores) return meanOverWeeks(counted, (user, _, week) => scoreOf(scores, user, week));
  const figure = figureOf(rule);
  return meanOverWeeks(counted, (_, { totals }, week) => {
    const place = totals.find(week);
    return figure && place >= 0 ? figure(totals, place) : 0;
  });
}

function scoreOf({ users, weeks, scores }: ScoreColumns, user: number, week: number): number {
  const at = firstAtLeast(weeks, week, firstAtLeast(users, user), firstAtLeast(users, user + 1));
  return at < users.length && users[at] === user && weeks[at] === week ? scores[at] : NaN;
}

/** Averages over the counted weeks whose value is not NaN. */
function meanOverWeeks(
  counted: WeekSet,
  valueOf: (user: number, record: WeeklyRecord, week: number, baselineWeek: number) => number,
): WeeklyValue {
  return (user, record, first, last, baselineWeek) => {
    let sum = 0;
    let weeks = 0;
    for (let week = first; week <= last; week++) {
      const value = counted.has(week) ? valueOf(user, record, week, baselineWeek) : NaN;
      if (Number.isNaN(value)) continue;
      sum += value;
      weeks++;
    }
    return sum / weeks;
  };
}
