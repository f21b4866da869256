import type { Maybe } from "../../store/catalog/filters.js";
import type { Reader } from "../../store/db/reader.js";
import { readScores } from "../weeks/responses.js";
import type { UserWeek } from "../weeks/user-week.js";
import { findSurvey } from "./find-survey.js";

/** What the user answered about each of these weeks, which are on one surface, or null. */
export async function surveyedScores(
  reader: Reader,
  weeks: readonly UserWeek[],
  question: Maybe<string>,
): Promise<(number | null)[]> {
  const survey = await findSurvey(reader, weeks[0].surface, question);
  const scores = await readScores(reader, survey, [...new Set(weeks.map(({ user }) => user))]);
  return weeks.map(({ user, week }) => scores.get(user)?.get(week) ?? null);
}
