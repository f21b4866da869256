import type { WeekTotals } from "../../engine/layout/week-totals.js";
import { firstAtLeast } from "../../runtime/collections/first-at-least.js";
import { LOVE } from "../../store/events/signals.js";
import type { WeekSet } from "../coverage/week-set.js";
import { Predictor, type PredictorParts } from "../satisfaction/predictor.js";
import type { WeeklyRecord } from "../weeks/weekly-record.js";

/** How a user's weeks give a value. It is plain data, for a reducer. */
export type WeeklyRule =
  | { kind: "total"; measure: number }
  | { kind: "normalized"; signal: number }
  | { kind: "MAX_LOVE" | "ACTIVE_DAYS" }
  | { kind: "SATISFACTION"; predictor: PredictorParts }
  | { kind: "SURVEYED_SATISFACTION"; scores: ScoreColumns };

/** Survey responses by user and then week. The columns run in step. */
export interface ScoreColumns {
  users: Int32Array;
  weeks: Int32Array;
  scores: Float64Array;
}

/** A user's mean of a metric over the weeks `first..last`, against the baseline as of `baselineWeek`. NaN for no value. */
export type WeeklyValue = (
  user: number,
  record: WeeklyRecord,
  first: number,
  last: number,
  baselineWeek: number,
) => number;

export function needsDetail({ kind }: { kind: string }): boolean {
  return kind === "MAX_LOVE" || kind === "ACTIVE_DAYS" || kind === "SATISFACTION";
}

/** For a rule that only reads one figure of each week, which is 0 in an idle one: how to read it. */
export function figureOf(rule: WeeklyRule): Figure | undefined {
  if (rule.kind === "total") return (totals, place) => totals.total(place, rule.measure);
  if (rule.kind === "MAX_LOVE") return (totals, place) => totals.highest(place, LOVE);
  if (rule.kind === "ACTIVE_DAYS") return (totals, place) => totals.daysPlayed(place);
  return undefined;
}

/** Only the `counted` weeks enter a mean, and of those only the complete ones have a zScore or a prediction. */
export function weeklyValue(rule: WeeklyRule, counted: WeekSet): WeeklyValue {
  if (rule.kind === "normalized") {
    const { signal } = rule;
    return (_, record, first, last, baselineWeek) =>
      record.zScore(first, signal, record.baseline(baselineWeek, signal), last);
  }
  if (rule.kind === "SATISFACTION") {
    const predictor = new Predictor(rule.predictor);
    return meanOf(counted, (_, record, week, baselineWeek) => predictor.predict(record, week, baselineWeek));
  }
  if (rule.kind === "SURVEYED_SATISFACTION")
    return meanOf(counted, (user, _, week) => scoreOf(rule.scores, user, week));
  const figure = figureOf(rule);
  return meanOf(counted, (_, { totals }, week) => {
    const place = totals.find(week);
    return figure && place >= 0 ? figure(totals, place) : 0;
  });
}

/** A figure of the week at a place. */
export type Figure = (totals: WeekTotals, place: number) => number;

function scoreOf({ users, weeks, scores }: ScoreColumns, user: number, week: number): number {
  const at = firstAtLeast(weeks, week, firstAtLeast(users, user), firstAtLeast(users, user + 1));
  return at < users.length && users[at] === user && weeks[at] === week ? scores[at] : NaN;
}

/** Over the counted weeks that have a value. */
function meanOf(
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
