import { groupBy } from "../../../runtime/collections/group-by.js";
import { spellingKey } from "../../../runtime/text/spelling-key.js";
import { validText, InvalidField } from "../../../runtime/validation.js";
import {
  validPoint,
  CHOICES,
  choiceAnswer,
  ratingAnswer,
  type VisitorAnswer,
} from "../../../store/concerts/answers.js";
import { MOST_SONGS, concertName } from "../../../store/concerts/concert.js";
import { recordAnswers } from "../../../store/concerts/record-answers.js";
import { restorePredictions, type PredictionRow } from "../../../store/concerts/restore-predictions.js";
import { restoreProgram, type ProgramRow } from "../../../store/concerts/restore-program.js";
import { RATING_QUESTIONS } from "../../../store/concerts/visitors.js";
import type { Writer } from "../../../store/db/writer.js";
import { type SavedCounts, saveGroups, type Intake } from "../../intake/intake.js";
import { tableIntake } from "../../intake/table-intake.js";
import type { ImportOptions } from "../../options.js";
import { Refusal } from "../../refusal.js";
import type { Row } from "../../rows/row.js";
import type { Format } from "../format.js";

/** An export has all concerts in one file, which could not be split by lines. So these tables have no limit of rows. */
const concertIntake: typeof tableIntake = (read, save) => tableIntake(read, save, Infinity);

type OfConcert<Item> = Item & { concert: string };

function withConcert<Item>(row: Row, read: (row: Row) => Item): OfConcert<Item> {
  return { concert: concertName("concert", row.text("concert")), ...read(row) };
}

/** A function that gives `save` each concert's rows together, in the file's order. */
function byConcert<Item>(save: (writer: Writer, concert: string, rows: Item[]) => Promise<SavedCounts>) {
  return (writer: Writer, rows: OfConcert<Item>[]): Promise<SavedCounts> => {
    const groups = groupBy(rows, ({ concert }) => concert);
    return saveGroups(groups, ([concert, own]) => save(writer, concert, own));
  };
}

function readProgramRow(row: Row): ProgramRow {
  const pair = row.count("pair");
  const position =
    row.count("running_order") ?? row.missing("running_order", "the song's place in the programme");
  return {
    position: validPoint("running_order", position, MOST_SONGS),
    trackId: row.id("track_id"),
    pair: pair === null ? 0 : validPoint("pair", pair, MOST_SONGS / 2),
    createdAt: row.time("created_at"),
    lostVisitor: row.boolean("lost_visitor") ?? false,
  };
}

/** A row for each song of a concert's programme. */
export const concerts: Format = {
  name: "concerts",
  required: ["concert", "running_order", "track_id"],
  optional: ["pair", "created_at", "lost_visitor"],
  begin: () => concertIntake((row) => withConcert(row, readProgramRow), byConcert(restoreProgram)),
};

function readPrediction(row: Row): PredictionRow {
  return {
    userId: row.id("user_id"),
    trackId: row.id("track_id"),
    rank: row.number("predicted_rank"),
    group: validText("group", row.text("group")),
  };
}

/** A row for each visitor and song. A visitor without a taste profile has no ranks. */
export const concertPredictions: Format = {
  name: "predictions",
  required: ["concert", "user_id", "track_id", "predicted_rank"],
  optional: ["group"],
  begin: () => concertIntake((row) => withConcert(row, readPrediction), byConcert(restorePredictions)),
};

const STRAYS: Record<string, string> = {
  userId: "not a visitor of the concert",
  trackId: "not a song of the concert",
  pair: "not a pair of the concert",
};

/**
 * Rows that answer no question are left out. A stray row, which names a visitor, a song or a pair that the concert
 * lacks, is found only when it is saved.
 */
function answersIntake(
  options: ImportOptions,
  questions: string[],
  read: (row: Row) => VisitorAnswer,
): Intake {
  const readAnswered = (row: Row): OfConcert<VisitorAnswer> | string =>
    questions.every((question) => row.value(question) === null) ? "unanswered" : withConcert(row, read);

  return concertIntake(readAnswered, async (writer, rows) => {
    const leftOut: Record<string, number> = {};
    const onStray = ({ field, value, expected }: InvalidField): void => {
      const { message } = new InvalidField(field.replace("Id", "_id"), value, expected);
      if (!options.skipInvalid)
        throw new Refusal(`${message}. Correct it, or leave such rows out with --skip-invalid`);
      leftOut[STRAYS[field]] = (leftOut[STRAYS[field]] ?? 0) + 1;
    };
    const save = byConcert<VisitorAnswer>((_, concert, answers) =>
      recordAnswers(writer, concert, answers, onStray),
    );
    return { ...(await save(writer, rows)), leftOut };
  });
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
  const named = CHOICES.findIndex((choice) => spellingKey(choice) === spellingKey(text)) + 1;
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
