import { sharedFloats, sharedIntegers } from "../../runtime/collections/shared-arrays.js";
import type { Maybe } from "../../store/catalog/filters.js";
import type { Reader } from "../../store/db/reader.js";
import { LOVE } from "../../store/events/signals.js";
import { findSurvey } from "../satisfaction/find-survey.js";
import { predictorParts } from "../satisfaction/read-predictor.js";
import { SATISFACTION_MODELS } from "../satisfaction/satisfaction-model.js";
import { readScores } from "../weeks/responses.js";
import type { Surface } from "../weeks/surface.js";
import type { Metric } from "./metric.js";
import type { WeeklyRule } from "./weekly-value.js";

export type WeeklyMetric = Exclude<Metric, { kind: "SKIP_RATE" | "outcome" }>;

/** Reads what a metric's weekly values depend on. `modelVersion` is that of the satisfaction model; left out, the newest. */
export async function weeklyRule(
  reader: Reader,
  surface: Surface,
  metric: WeeklyMetric,
  modelVersion?: Maybe<number>,
): Promise<WeeklyRule> {
  switch (metric.kind) {
    case "count":
      return { kind: "total", measure: metric.signal };
    case "SUM_LOVE":
      return { kind: "total", measure: LOVE };
    case "normalized":
      return { kind: "normalized", signal: metric.signal };
    case "MAX_LOVE":
    case "ACTIVE_DAYS":
      return { kind: metric.kind };
    case "SATISFACTION": {
      const model = await SATISFACTION_MODELS.require(reader, surface.name, modelVersion);
      return { kind: metric.kind, predictor: await predictorParts(reader, model) };
    }
    case "SURVEYED_SATISFACTION": {
      const byUser = await readScores(reader, await findSurvey(reader, surface, metric.question), null);
      const rows = [...byUser].flatMap(([user, weeks]) =>
        [...weeks].map(([week, score]) => ({ user, week, score })),
      );
      const { length } = rows;
      const scores = {
        users: sharedIntegers(length),
        weeks: sharedIntegers(length),
        scores: sharedFloats(length),
      };
      rows.forEach(({ user, week, score }, row) => {
        scores.users[row] = user;
        scores.weeks[row] = week;
        scores.scores[row] = score;
      });
      return { kind: metric.kind, scores };
    }
  }
}
