import { sharedFloats, sharedIntegers } from "../../runtime/collections/shared-arrays.js";
import type { Maybe } from "../../store/catalog/filters.js";
import type { Reader } from "../../store/db/reader.js";
import { findSurvey } from "../satisfaction/find-survey.js";
import { predictorParts } from "../satisfaction/read-predictor.js";
import { SATISFACTION_MODELS } from "../satisfaction/satisfaction-model.js";
import { readScores } from "../weeks/responses.js";
import type { Surface } from "../weeks/surface.js";
import { BUILT_IN_METRICS } from "./built-in-metrics.js";
import type { LogMetric } from "./metric.js";
import type { ScoreColumns, WeeklyRule } from "./weekly-value.js";

/** Reads the model or the survey that a metric needs, if any. Without `modelVersion`, the model is the newest. */
export async function weeklyRule(
  reader: Reader,
  surface: Surface,
  metric: LogMetric,
  modelVersion?: Maybe<number>,
): Promise<WeeklyRule> {
  const { weekly } = BUILT_IN_METRICS[metric.builtIn];
  if (weekly === "model") {
    const model = await SATISFACTION_MODELS.require(reader, surface.name, modelVersion);
    return { metric, predictor: await predictorParts(reader, model) };
  }
  if (weekly !== "survey") return { metric };
  const survey = await findSurvey(reader, surface, metric.question);
  return { metric, scores: columnsOf(await readScores(reader, survey, null)) };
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
