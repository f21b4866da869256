import { Column, Entity, PrimaryGeneratedColumn } from "typeorm";
import { quote, RepriseError } from "../../runtime/reprise-error.js";
import { LONGEST_LABEL, validId } from "../../runtime/validation.js";
import type { Transaction } from "../db/transaction.js";

export const MOST_SONGS = 100;
export const MOST_VISITORS = 20_000;

@Entity("concerts")
export class StoredConcert {
  @PrimaryGeneratedColumn()
  key!: number;

  @Column("text")
  name!: string;

  @Column("timestamptz", { name: "created_at" })
  createdAt!: Date;

  @Column("integer", { name: "program", array: true })
  trackKeys!: number[];

  /** For each song, the number of its pair from 1, or 0. */
  @Column("smallint", { name: "pair_numbers", array: true })
  pairNumbers!: number[];

  /** Whether a visitor has been erased. The tallies before and after would then give away that visitor's answers. */
  @Column("boolean", { name: "lost_visitor" })
  lostVisitor!: boolean;
}

/** What is fixed when a concert is created. */
export interface ConcertPlan extends Pick<StoredConcert, "name" | "createdAt" | "pairNumbers"> {
  /** Track ids, in playing order. */
  program: string[];
}

export type Concert = ConcertPlan & Pick<StoredConcert, "key">;

/** A name as it is stored. People type it again in each file, so each run of white space becomes one space. */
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

/** The concerts that meet a condition, in order of name. The condition is SQL, and never comes from a client. */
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
