import { reduce } from "../../engine/reduce.js";
import { quote, RepriseError } from "../../runtime/reprise-error.js";
import type { Reader } from "../../store/db/reader.js";
import type { Fitted } from "../../store/models/model-kind.js";
import { findSurvey } from "../satisfaction/find-survey.js";
import { predictorParts } from "../satisfaction/read-predictor.js";
import {
  lastFittedWeek,
  SATISFACTION_MODELS,
  type SatisfactionModel,
} from "../satisfaction/satisfaction-model.js";
import type { WeeklyRule } from "../trend/weekly-value.js";
import type { Survey } from "../weeks/responses.js";
import type { Observations } from "./estimate.js";
import { MEAN_OF_WEEKS, type MeanQuestion } from "./mean-of-weeks.js";
import { leaveOutUnfinished, modelVersionFor, type Measurement } from "./measurement.js";
import { joinColumns } from "./observed-users.js";

/** The answers to one survey: as the metric names it, as they are stored, and as each user's mean `y`. */
interface Answers {
  surface: Survey["surface"];
  question: string | null;
  rule: WeeklyRule & { kind: "survey" };
  y: Float64Array;
}

/**
 * Sets each user's mean prediction beside their answers, if a model may help. Whether or not a user answered, it is
 * over all their weeks that the survey asked anyone about, so respondents can be compared with everyone.
 */
export async function withPredictions(
  reader: Reader,
  measurement: Measurement,
  weeks: MeanQuestion,
  { surface, question, rule, y }: Answers,
): Promise<Observations> {
  const model = await helpingModel(reader, measurement, await findSurvey(reader, surface, question));
  if (typeof model === "string") return { kind: "mean", y, surveyAloneReason: model };

  const surveyed = new Set(rule.scores.weeks);
  const lastFitted = lastFittedWeek(model);
  const rules = [
    {
      kind: "model" as const,
      predictor: await predictorParts(reader, model),
      only: weeks.complete.filter((week) => surveyed.has(week)),
    },
    { ...rule, only: weeks.complete.filter((week) => week <= lastFitted) },
  ];
  const { keys } = measurement;
  const parts = await reduce(reader, MEAN_OF_WEEKS, { ...weeks, rules }, keys);
  const [predictions, fittedAnswers] = joinColumns(parts, rules.length, keys.size);
  // Trees can recognise a user by their habits, so one answer that they may have learnt spoils all of that user's weeks.
  const x = predictions.map((prediction, user) => (Number.isNaN(fittedAnswers[user]) ? prediction : NaN));
  await leaveOutUnfinished(reader, measurement, weeks.window, [x]);
  return { kind: "powered", y, x };
}

/** The model whose predictions may help a survey, or else why there is none. */
async function helpingModel(
  reader: Reader,
  measurement: Measurement,
  { surface: { name }, question }: Survey,
): Promise<Fitted<SatisfactionModel> | string> {
  if (!measurement.cuped) return "cuped is false.";
  const version = modelVersionFor(measurement, name);
  try {
    const model = await SATISFACTION_MODELS.find(reader, name, version);
    if (!model) return "The surface has no satisfaction model.";
    if ((model.question ?? "") === question) return model;
    const other = model.question ? `the question ${quote(model.question)}` : "the unnamed question";
    return `Version ${model.version} of the satisfaction model was fitted on ${other}.`;
  } catch (error) {
    // A model that this version of Reprise cannot run must not keep the survey from being read.
    if (error instanceof RepriseError && error.code === "MODEL_NOT_FITTED") return error.message;
    throw error;
  }
}
