import { inTurns } from "../../runtime/in-turns.js";
import { badInput, quote, RepriseError, within } from "../../runtime/reprise-error.js";
import { meanRanks } from "../../stats/inference/mean-ranks.js";
import type { Maybe, UserFilter } from "../../store/catalog/filters.js";
import { findKeys, UNKNOWN } from "../../store/catalog/keys.js";
import {
  concertName,
  findConcert,
  MOST_SONGS,
  type Concert,
  type ConcertPlan,
} from "../../store/concerts/concert.js";
import { checkPlan, insertConcert, newVisitor } from "../../store/concerts/insert-concert.js";
import { saveVisitors, type Prediction } from "../../store/concerts/visitors.js";
import type { Reader } from "../../store/db/reader.js";
import type { Store } from "../../store/db/store.js";
import { readCandidates } from "../taste/candidates.js";
import { readAudience } from "./audience.js";
import { divideAudience, type AudienceSplit } from "./divide-audience.js";

export interface ConcertInput {
  name: string;
  audience: UserFilter;
  program: string[];
  pairs?: Maybe<{ first: string; second: string }[]>;
  candidates?: Maybe<string[]>;
  groups?: Maybe<AudienceSplit>;
}

/** Stores a concert with each visitor's predicted ranks, which nothing changes afterwards. */
export async function createConcert(store: Store, input: ConcertInput): Promise<Concert> {
  within("The length of program", input.program.length, 2, MOST_SONGS);
  const plan: ConcertPlan = {
    name: concertName("name", input.name),
    createdAt: new Date(),
    program: input.program,
    pairNumbers: pairNumbersOf(input),
  };
  checkPlan(plan);
  const predictions = await store.read(async (reader) => {
    if (await findConcert(reader, plan.name)) throw nameTaken(plan.name);
    return predict(reader, input);
  });

  return store.write(async (writer) => {
    const ids = [...predictions.keys()];
    await writer.lockUsers(ids);
    const concert = await insertConcert(writer, plan);
    if (!concert) throw nameTaken(plan.name);
    const keys = await findKeys(writer, "users", ids);
    const visitors = [...predictions.values()].map((prediction, index) =>
      newVisitor(plan, keys[index], prediction),
    );
    // A user may have been erased while the profiles were fitted.
    const remaining = visitors.filter(({ userKey }) => userKey !== UNKNOWN);
    await saveVisitors(writer, concert.key, remaining);
    return concert;
  });
}

function nameTaken(name: string): RepriseError {
  return new RepriseError(
    "BAD_USER_INPUT",
    `There is a concert ${quote(name)} already, and its predictions are frozen. Use another name, or deleteConcert.`,
  );
}

/** The number of each song's pair, or 0 for none. Unless pairs are given, songs 1 and 2 make one, then 3 and 4. */
function pairNumbersOf({ program, pairs }: ConcertInput): number[] {
  const paired = program.length - (program.length % 2);
  if (!pairs) return program.map((_, place) => (place < paired ? Math.floor(place / 2) + 1 : 0));
  const numbers = program.map(() => 0);
  for (const [index, pair] of pairs.entries()) {
    let after = -1;
    for (const side of ["first", "second"] as const) {
      const place = program.indexOf(pair[side]);
      const field = `pairs[${index}].${side}`;
      if (place < 0 || numbers[place] > 0)
        throw badInput(field, pair[side], "a song of the program that is in no other pair");
      if (place < after)
        throw badInput(field, pair[side], `a song that is played after ${quote(pair.first)}`);
      numbers[place] = index + 1;
      after = place;
    }
  }
  return numbers;
}

/** By user id. Songs keep the order that they had among all candidates, but are numbered within the programme. */
async function predict(reader: Reader, input: ConcertInput): Promise<Map<string, Prediction>> {
  const argument = input.candidates ? "candidates" : "program";
  const candidates = await readCandidates(reader, input.candidates ?? input.program, argument);
  const places = input.program.map((id, index) => {
    const place = candidates.tracks.findIndex((track) => track.id === id);
    if (place < 0) throw badInput(`program[${index}]`, id, "one of the candidates");
    return place;
  });
  const audience = await readAudience(reader, input.audience, candidates);
  const groups = await divideAudience(reader, audience, input.groups);
  const groupOf = new Map(
    groups.flatMap(({ label, members }) => members.map(({ id }) => [id, label] as const)),
  );
  const ranksOf = new Map<string, number[]>();
  await inTurns(audience.listeners, ({ id, ranks }) => {
    // `meanRanks` puts the highest value first, and the best song has the lowest rank.
    ranksOf.set(id, [...meanRanks(new Float64Array(places.map((place) => -ranks[place])))]);
  });
  return new Map(
    audience.members.map(({ id }) => [
      id,
      { group: groupOf.get(id) ?? null, ranks: ranksOf.get(id) ?? null },
    ]),
  );
}
