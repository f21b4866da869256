import { setImmediate as nextTurn } from "node:timers/promises";
import { inSlices } from "../../runtime/collections/in-slices.js";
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

/** Other requests get a turn after this many. */
const VISITORS_A_TURN = 1000;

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
    await saveVisitors(
      writer,
      concert.key,
      visitors.filter(({ userKey }) => userKey !== UNKNOWN),
    );
    return concert;
  });
}

function nameTaken(name: string): RepriseError {
  return new RepriseError(
    "BAD_USER_INPUT",
    `There is a concert ${quote(name)} already, and its predictions are frozen. Use another name, or deleteConcert.`,
  );
}

function pairNumbersOf({ program, pairs }: ConcertInput): number[] {
  if (!pairs) return program.map((_, place) => ((place | 1) < program.length ? (place >> 1) + 1 : 0));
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
  const candidates = await readCandidates(
    reader,
    input.candidates ?? input.program,
    input.candidates ? "candidates" : "program",
  );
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
  for (const some of inSlices(audience.listeners, VISITORS_A_TURN)) {
    for (const { id, ranks } of some)
      ranksOf.set(id, [...meanRanks(new Float64Array(places.map((place) => -ranks[place])))]);
    await nextTurn();
  }
  return new Map(
    audience.members.map(({ id }) => [
      id,
      { group: groupOf.get(id) ?? null, ranks: ranksOf.get(id) ?? null },
    ]),
  );
}
