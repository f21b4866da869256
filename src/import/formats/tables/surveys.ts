import { saveSurveys, validSurvey, type SurveyRow } from "../../../store/events/surveys.js";
import { tableIntake } from "../../intake/table-intake.js";
import type { Row } from "../../rows/row.js";
import type { Format } from "../format.js";
import { tableUser } from "../owners.js";

function readResponse(row: Row, userId: string): SurveyRow {
  return validSurvey({
    userId,
    week: Date.parse(row.date("week") ?? row.missing("week", "any day of the week that was asked about")),
    surface: row.text("surface"),
    question: row.text("question"),
    score: row.number("score") ?? row.missing("score", "a number"),
  });
}

export const surveys: Format = {
  name: "surveys",
  required: ["user_id", "week", "score"],
  optional: ["surface", "question"],
  takesUser: true,
  begin(options, sample) {
    const userOf = tableUser(options, sample);
    return tableIntake((row) => readResponse(row, userOf(row)), saveSurveys);
  },
};
