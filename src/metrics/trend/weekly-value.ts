import type { WeekTotals } from "../../engine/layout/week-totals.js";
import { firstAtLeast } from "../../runtime/collections/first-at-least.js";
import type { WeekSet } from "../coverage/week-set.js";
import type { WeekFigure } from "../definitions/measure.js";
import { Predictor, type PredictorParts } from "../satisfaction/predictor.js";
import type { WeeklyRecord } from "../weeks/weekly-record.js";

/** How a metric is read from the projection of weeks. It is plain data, so a reducer can be sent it. */
export type WeeklyRule =
  | { kind: "figure"; figure: WeekFigure; per: WeekFigure | null }
  | { kind: "normalized"; signal: number }
  | { kind: "model"; predictor: PredictorParts }
  | { kind: "survey"; scores: ScoreColumns };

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

export function needsDetail(rule: WeeklyRule): boolean {
  return rule.kind === "model" || (rule.kind === "figure" && "highest" in rule.figure);
}

/** A figure of one of a user's active weeks, given by its place among them. */
export function figureIn(totals: WeekTotals, place: number, figure: WeekFigure): number {
  if ("highest" in figure) return totals.highest(place, figure.highest);
  let sum = 0;
  for (const measure of figure.totals) sum += totals.total(place, measure);
  return sum;
}

/** Only the `counted` weeks enter a mean, and of those only the complete ones have a zScore or a prediction. */
export function weeklyValue(rule: WeeklyRule, counted: WeekSet): WeeklyValue {
  switch (rule.kind) {
    case "normalized": {
      const { signal } = rule;
      return (_, record, first, last, baselineWeek) =>
        record.zScore(first, signal, record.baseline(baselineWeek, signal), last);
    }
    case "model": {
      const predictor = new Predictor(rule.predictor);
      return meanOverWeeks(counted, (_, record, week, baselineWeek) =>
        predictor.predict(record, week, baselineWeek),
      );
    }
    case "survey":
      return meanOverWeeks(counted, (user, _, week) => scoreOf(rule.scores, user, week));
    case "figure":
      return meanOverWeeks(counted, (_, { totals }, week) => {
        const place = totals.find(week);
        return place < 0 ? 0 : figureIn(totals, place, rule.figure);
      });
  }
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
