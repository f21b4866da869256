import { badInput, quote } from "../../runtime/reprise-error.js";
import type { Maybe } from "../../store/catalog/filters.js";
import type { Reader } from "../../store/db/reader.js";
import type { Survey } from "../weeks/responses.js";
import type { Surface } from "../weeks/surface.js";
import { SATISFACTION_MODELS } from "./satisfaction-model.js";

const MOST_QUESTIONS = 100;

/** The first hundred questions that a surface's responses answer, in order. The unnamed question is "". */
export async function surveyQuestions(reader: Reader, surface: Maybe<string>): Promise<string[]> {
  const questions: string[] = [];
  // Stepping through the index costs a lookup a question, however many responses there are.
  for (;;) {
    const { next } = await reader.row<{ next: string | null }>(
      `select min(question) as next from surveys where surface = $1 and question ${questions.length > 0 ? ">" : ">="} $2`,
      [surface ?? "", questions.at(-1) ?? ""],
    );
    if (next === null || questions.length === MOST_QUESTIONS) return questions;
    questions.push(next);
  }
}

/**
 * Answers to different questions are never mixed. If the caller names none, this takes the unnamed question, or
 * else the only one, or else the one that the newest satisfaction model was fitted on.
 */
export async function findSurvey(reader: Reader, surface: Surface, asked: Maybe<string>): Promise<Survey> {
  const questions = await surveyQuestions(reader, surface.name);
  const refuse = (): Error =>
    badInput("question", asked ?? null, `one that was asked here: ${questions.map(quote).join(", ")}`);
  if (typeof asked === "string") {
    if (questions.length > 0 && questions.length < MOST_QUESTIONS && !questions.includes(asked))
      throw refuse();
    return { surface, question: asked };
  }
  if (questions.length <= 1 || questions[0] === "") return { surface, question: questions.at(0) ?? "" };
  const question = await SATISFACTION_MODELS.newestField(reader, surface.name, "question");
  if (!question) throw refuse();
  return { surface, question };
}
