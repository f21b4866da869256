import { InvalidField } from "../../runtime/validation.js";
import { CHOICES, choiceAnswer, ratingAnswer, type VisitorAnswer } from "../../store/concerts/answers.js";
import { recordAnswers } from "../../store/concerts/record-answers.js";
import { RATING_QUESTIONS } from "../../store/concerts/visitors.js";
import type { Format, Intake } from "../format.js";
import { columnKey } from "../layout.js";
import type { ImportOptions } from "../options.js";
import { Refusal } from "../refusal.js";
import type { Row } from "../row.js";
import { concertIntake } from "./concert-intake.js";

const STRAYS: Record<string, string> = {
  userId: "not a visitor of the concert",
  trackId: "not a song of the concert",
  pair: "not a pair of the concert",
};

/** A form's rows are often left blank. Rows about what the concert lacks come to light only when they are saved. */
function answersIntake(
  options: ImportOptions,
  questions: string[],
  read: (row: Row) => VisitorAnswer,
): Intake {
  let leftOut: Record<string, number> = {};
  const onStray = ({ field, value, expected }: InvalidField): void => {
    const { message } = new InvalidField(field.replace("Id", "_id"), value, expected);
    if (!options.skipInvalid)
      throw new Refusal(`${message}. Correct it, or leave such rows out with --skip-invalid`);
    leftOut[STRAYS[field]] = (leftOut[STRAYS[field]] ?? 0) + 1;
  };
  const intake = concertIntake(read, (writer, concert, answers) =>
    recordAnswers(writer, concert, answers, onStray),
  );
  return {
    add: (row) =>
      questions.every((question) => row.value(question) === null) ? "unanswered" : intake.add(row),
    async save(writer, onProgress) {
      leftOut = {};
      return { ...(await intake.save(writer, onProgress)), leftOut };
    },
  };
}

function readRating(row: Row): VisitorAnswer {
  return ratingAnswer({
    userId: row.id("user_id"),
    trackId: row.id("track_id"),
    liking: row.count("liking"),
    personalization: row.count("personalization"),
  });
}

function readChoice(row: Row): VisitorAnswer {
  const text = row.text("choice") ?? "";
  const named = CHOICES.findIndex((choice) => columnKey(choice) === columnKey(text)) + 1;
  if (named === 0 && !/\d/.test(text))
    throw new InvalidField("choice", text, `1 to 4, or one of ${CHOICES.join(", ").toLowerCase()}`);
  return choiceAnswer({
    userId: row.id("user_id"),
    pair: row.count("pair") ?? row.missing("pair", "the pair's number"),
    choice: named || (row.count("choice") ?? 0),
  });
}

const RATED = [...RATING_QUESTIONS];

export const concertRatings: Format = {
  name: "ratings",
  required: ["concert", "user_id", "track_id"],
  telltale: RATED,
  aliases: { personalization: ["personalisation"] },
  begin(options, sample) {
    if (sample.length > 0 && !sample.some((row) => RATED.some((question) => row.has(question))))
      throw new Refusal(
        "ratings need a liking or a personalization column; name it with --map COLUMN=liking",
      );
    return answersIntake(options, RATED, readRating);
  },
};

export const concertChoices: Format = {
  name: "choices",
  required: ["concert", "user_id", "pair", "choice"],
  begin: (options) => answersIntake(options, ["choice"], readChoice),
};
