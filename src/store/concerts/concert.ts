import { quote, RepriseError } from "../../runtime/reprise-error.js";
import { LONGEST_LABEL, validId } from "../../runtime/validation.js";
import type { Transaction } from "../db/transaction.js";

export const MOST_SONGS = 100;
export const MOST_VISITORS = 20_000;

/** What is fixed when a concert is created. */
export interface ConcertPlan {
  name: string;
  createdAt: Date;
  /** Track ids, in playing order. */
  program: string[];
  /** For each song, the number of its pair from 1, or 0. */
  pairNumbers: number[];
}

export interface Concert extends ConcertPlan {
  key: number;
}

/** A name as it is stored. People type it again in each file, so all runs of white space are alike. */
export function concertName(field: string, text: string | null): string {
  return validId(field, text, LONGEST_LABEL).replace(/\s+/g, " ");
}

/** The places in the programme, from 0, of each pair's first and second song. */
export function pairsOf({ pairNumbers }: ConcertPlan): [first: number, second: number][] {
  return Array.from({ length: Math.max(0, ...pairNumbers) }, (_, index) => [
    pairNumbers.indexOf(index + 1),
    pairNumbers.lastIndexOf(index + 1),
  ]);
}

/** The concerts that meet a condition, by name. The condition is SQL, and never comes from a client. */
export function readConcerts(
  transaction: Transaction,
  condition: string,
  parameters: unknown[],
  limit: number | "all" = "all",
): Promise<Concert[]> {
  return transaction.rows<Concert>(
    `select key, name, created_at as "createdAt", pair_numbers as "pairNumbers",
            array(select id from unnest(program) with ordinality as song (key, position)
                  join tracks using (key) order by position) as program
     from concerts where ${condition} order by name limit ${limit}`,
    parameters,
  );
}

export async function findConcert(transaction: Transaction, name: string): Promise<Concert | null> {
  return (await readConcerts(transaction, "name = $1", [concertName("name", name)])).at(0) ?? null;
}

export async function requireConcert(transaction: Transaction, name: string): Promise<Concert> {
  const concert = await findConcert(transaction, name);
  if (concert) return concert;
  throw new RepriseError(
    "BAD_USER_INPUT",
    `There is no concert ${quote(name)}. Create it with createConcert, or import its programme first.`,
  );
}
