import { quote, RepriseError } from "../../runtime/reprise-error.js";
import { createKeys } from "../catalog/keys.js";
import { markDescribed } from "../catalog/upsert-catalog.js";
import type { Writer } from "../db/writer.js";
import { MOST_SONGS, pairsOf, type Concert, type ConcertPlan } from "./concert.js";
import { UNANSWERED, type Prediction, type Visitor } from "./visitors.js";

/** Stores a concert without visitors. Null if its name is taken. */
export async function insertConcert(writer: Writer, plan: ConcertPlan): Promise<Concert | null> {
  checkPlan(plan);
  await writer.holdOffErasure();
  const trackKeys = await createKeys(writer, "tracks", plan.program);
  const inserted = await writer.rows<{ key: number }>(
    `insert into concerts (name, created_at, program, pair_numbers) values ($1, $2, $3, $4)
     on conflict (name) do nothing returning key`,
    [plan.name, plan.createdAt.toISOString(), trackKeys, plan.pairNumbers],
  );
  if (inserted.length === 0) return null;
  await markDescribed(writer, plan.program);
  return { ...plan, ...inserted[0] };
}

/** A visitor who has answered nothing yet. */
export function newVisitor(plan: ConcertPlan, userKey: number, { group, ranks }: Prediction): Visitor {
  const unrated = (): number[] => plan.program.map(() => UNANSWERED);
  const choices = pairsOf(plan).map(() => UNANSWERED);
  return { userKey, group, ranks, liking: unrated(), personalization: unrated(), choices };
}

export function checkPlan({ name, program, pairNumbers }: ConcertPlan): void {
  const refuse = (problem: string): never => {
    throw new RepriseError("BAD_USER_INPUT", `The program of ${quote(name)} ${problem}`);
  };
  if (program.length < 2 || program.length > MOST_SONGS)
    refuse(`has ${program.length} of the 2 to ${MOST_SONGS} songs that a concert takes.`);
  const repeated = program.find((id, index) => program.indexOf(id) < index);
  if (repeated !== undefined) refuse(`has ${quote(repeated)} twice; a song can be rated only once.`);
  for (let number = Math.max(...pairNumbers); number > 0; number--) {
    const songs = pairNumbers.filter((other) => other === number).length;
    if (songs !== 2)
      refuse(`has ${songs} of 2 songs in pair ${number}; pairs are numbered from 1, with no gaps.`);
  }
}
