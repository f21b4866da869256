import { inSlices } from "../../runtime/collections/in-slices.js";
import type { Transaction } from "../db/transaction.js";
import type { Writer } from "../db/writer.js";

const ROWS_AT_ONCE = 2000;

export const RATING_QUESTIONS = ["liking", "personalization"] as const;
export type Question = (typeof RATING_QUESTIONS)[number] | "choices";

/** Ratings run from 1 to 5; choices from 1, the first song much more, to 4, the second much more. */
export const SCALES: Record<Question, number> = { liking: 5, personalization: 5, choices: 4 };
export const UNANSWERED = 0;

/** What is known of a visitor before the concert. */
export interface Prediction {
  group: string | null;
  /** The rank of each song in the programme, 1 for the best match. Null without a taste profile. */
  ranks: number[] | null;
}

/** Ratings have an answer for each song, and choices one for each pair. */
export interface Visitor extends Prediction, Record<Question, number[]> {
  userKey: number;
}

/** A concert's visitors, or those among some users, in no order. */
export async function readVisitors(
  transaction: Transaction,
  concertKey: number,
  userKeys?: readonly number[],
): Promise<Visitor[]> {
  // The driver parses JSON much faster than it does arrays.
  return transaction.rows<Visitor>(
    `select user_key as "userKey", group_label as "group", to_json(ranks) as ranks, to_json(liking) as liking,
            to_json(personalization) as personalization, to_json(choices) as choices
     from concert_visitors where concert_key = $1 ${userKeys ? "and user_key = any($2)" : ""}`,
    userKeys ? [concertKey, userKeys] : [concertKey],
  );
}

/** Adds visitors. Of one who is there already, only the answers change. Lock the users first. */
export async function saveVisitors(writer: Writer, concertKey: number, visitors: Visitor[]): Promise<void> {
  for (const some of inSlices(visitors, ROWS_AT_ONCE)) {
    await writer.run(
      `insert into concert_visitors
       select "userKey", $1, "group", ranks, liking, personalization, choices
       from json_to_recordset($2) as given ("userKey" integer, "group" text, ranks real[],
                                            liking smallint[], personalization smallint[], choices smallint[])
       on conflict (user_key, concert_key) do update
         set liking = excluded.liking, personalization = excluded.personalization, choices = excluded.choices`,
      [concertKey, JSON.stringify(some)],
    );
  }
}
