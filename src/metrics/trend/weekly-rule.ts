import { sharedFloats, sharedIntegers } from "../../runtime/collections/shared-arrays.js";
import type { Maybe } from "../../store/catalog/filters.js";
import type { Reader } from "../../store/db/reader.js";
import { signalOf, weekFigureOf } from "../definitions/measure.js";
import { isTallied, type LogMetric, type TalliedMetric } from "../definitions/metric.js";
import { findSurvey } from "../satisfaction/find-survey.js";
import { predictorParts } from "../satisfaction/read-predictor.js";
import { SATISFACTION_MODELS } from "../satisfaction/satisfaction-model.js";
import { readScores } from "../weeks/responses.js";
import type { Surface } from "../weeks/surface.js";
import type { ScoreColumns, WeeklyRule } from "./weekly-value.js";

/**
 * How to read a metric from the projection of weeks, or null if that lacks what it takes. Without `modelVersion`, the
 * model is the newest.
 */
export async function weeklyRule(
  reader: Reader,
  surface: Surface,
  metric: LogMetric,
  modelVersion?: Maybe<number>,
): Promise<WeeklyRule | null> {
  if (isTallied(metric)) return talliedRule(metric);
  if (metric.kind === "model") {
    const model = await SATISFACTION_MODELS.require(reader, surface.name, modelVersion);
    return { kind: "model", predictor: await predictorParts(reader, model) };
  }
  const survey = await findSurvey(reader, surface, metric.question);
  return { kind: "survey", scores: columnsOf(await readScores(reader, survey, null)) };
}

function talliedRule(metric: TalliedMetric): WeeklyRule | null {
  if (metric.kind === "normalized") {
    const signal = signalOf(metric.measure);
    return signal < 0 ? null : { kind: "normalized", signal };
  }
  const [figure, per] = [weekFigureOf(metric.measure), metric.per && weekFigureOf(metric.per)];
  return figure && per !== undefined ? { kind: "figure", figure, per } : null;
}

function columnsOf(byUser: Map<number, Map<number, number>>): ScoreColumns {
  const rows = [...byUser.values()].reduce((sum, { size }) => sum + size, 0);
  const [users, weeks, scores] = [sharedIntegers(rows), sharedIntegers(rows), sharedFloats(rows)];
  let row = 0;
  for (const [user, byWeek] of byUser) {
    for (const [week, score] of byWeek) {
      users[row] = user;
      weeks[row] = week;
      scores[row++] = score;
    }
  }
  return { users, weeks, scores };
}
