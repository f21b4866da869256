import { startOfWeek, weekOf } from "../../runtime/calendar.js";
import { LONGEST_LABEL, validId, validNumber, validText, validTime } from "../../runtime/validation.js";
import { createKeys } from "../catalog/keys.js";
import { upsertRows } from "../db/upsert-rows.js";
import type { UserWriteReport } from "../db/write-report.js";
import type { Writer } from "../db/writer.js";
import { admitRows } from "../erasure/erasures.js";

export interface SurveyRow {
  userId: string;
  /** Any time in the week, in milliseconds since 1970. */
  week: number;
  /** Null for the whole log. */
  surface: string | null;
  question: string | null;
  score: number;
}

export function validSurvey({ userId, week, surface, question, score }: SurveyRow): SurveyRow {
  return {
    userId: validId("userId", userId),
    week: validTime("week", week),
    surface: validText("surface", surface, LONGEST_LABEL),
    question: validText("question", question, LONGEST_LABEL),
    score: validNumber("score", score),
  };
}

/** A later response of the same user, week, surface and question replaces an earlier one. */
export async function saveSurveys(writer: Writer, given: readonly SurveyRow[]): Promise<UserWriteReport> {
  const { rows, erased } = await admitRows(writer, given, "userId", ({ week }) => startOfWeek(weekOf(week)));
  const ids = rows.map(({ userId }) => userId);
  const users = await createKeys(writer, "users", ids);
  const stored = await upsertRows(
    writer,
    `insert into surveys select * from unnest($1::int[], $2::text[], $3::text[], $4::int[], $5::float8[])
     on conflict (user_key, surface, question, week)
     do update set score = excluded.score where surveys.score <> excluded.score`,
    4,
    rows.map(({ surface, question, week, score }, index) => [
      users[index],
      surface ?? "",
      question ?? "",
      weekOf(week),
      score,
    ]),
  );
  return { stored, duplicates: rows.length - stored, erased };
}
