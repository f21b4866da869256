import type { Maybe } from "../../store/filters.js";
import type { Reader } from "../../store/reader.js";
import { TOTALS } from "../../store/rollups/user-weeks.js";
import type { WeekSet } from "../coverage/week-set.js";
import { findSurvey } from "../satisfaction/find-survey.js";
import { Predictor } from "../satisfaction/predictor.js";
import { SATISFACTION_MODELS } from "../satisfaction/satisfaction-model.js";
import { readScores } from "../weeks/responses.js";
import type { Surface } from "../weeks/surface.js";
import type { Timeline } from "../weeks/timeline.js";
import type { Metric } from "./metric.js";

/** A user's mean of a metric over the weeks `first..last`, against the baseline as of `baselineWeek`. NaN for no value. */
export type WeeklyValue = (
  user: number,
  timeline: Timeline,
  first: number,
  last: number,
  baselineWeek: number,
) => number;

export type WeeklyMetric = Exclude<Metric, { kind: "ACTIVE_DAYS" | "SKIP_RATE" | "outcome" }>;

/**
 * Only the `counted` weeks enter a mean, and of those only the complete ones have a zScore or a prediction.
 * `modelVersion` is that of the satisfaction model; left out, the newest.
 */
export async function weeklyValue(
  reader: Reader,
  surface: Surface,
  metric: WeeklyMetric,
  modelVersion?: Maybe<number>,
  counted: WeekSet = surface.complete,
): Promise<WeeklyValue> {
  const total =
    (offset: number): WeeklyValue =>
    (_, timeline, first, last) =>
      timeline.mean(first, last, offset, counted);
  switch (metric.kind) {
    case "count":
      return total(TOTALS.counts + metric.signal);
    case "MAX_LOVE":
      return total(TOTALS.maxLove);
    case "SUM_LOVE":
      return total(TOTALS.sumLove);
    case "normalized": {
      const { signal } = metric;
      return (_, timeline, first, last, baselineWeek) =>
        timeline.zScore(first, signal, timeline.baseline(baselineWeek, signal), last);
    }
    case "SATISFACTION": {
      const predictor = Predictor.of(
        reader.memory,
        await SATISFACTION_MODELS.require(reader, surface.name, modelVersion),
      );
      return meanOf(counted, (_, timeline, week, baselineWeek) =>
        predictor.predict(timeline, week, baselineWeek),
      );
    }
    case "SURVEYED_SATISFACTION": {
      const scores = await readScores(reader, await findSurvey(reader, surface, metric.question), null);
      return meanOf(counted, (user, _, week) => scores.get(user)?.get(week) ?? NaN);
    }
  }
}

/** Over the counted weeks that have a value. */
function meanOf(
  counted: WeekSet,
  valueOf: (user: number, timeline: Timeline, week: number, baselineWeek: number) => number,
): WeeklyValue {
  return (user, timeline, first, last, baselineWeek) => {
    let sum = 0;
    let weeks = 0;
    for (let week = first; week <= last; week++) {
      const value = counted.has(week) ? valueOf(user, timeline, week, baselineWeek) : NaN;
      if (Number.isNaN(value)) continue;
      sum += value;
      weeks++;
    }
    return sum / weeks;
  };
}
