import { inTheApp } from "../../../seeds/app/in-the-app.js";
import { simulateAnswers, simulateTastes } from "../../../seeds/concert.js";
import { simulateListeners } from "../../../seeds/listeners.js";
import type { SimulationOptions } from "../../../seeds/simulation.js";
import { contrastingPairs } from "../../metrics/concerts/contrasting-pairs.js";
import { createConcert } from "../../metrics/concerts/create-concert.js";
import { concertProgram } from "../../metrics/concerts/program.js";
import { upsertUsers } from "../../store/catalog/upsert-catalog.js";
import { choiceAnswer, ratingAnswer } from "../../store/concerts/answers.js";
import { recordAnswers } from "../../store/concerts/record-answers.js";
import { visitorsInOrder } from "../../store/concerts/visitors-in-order.js";
import type { Store } from "../../store/db/store.js";
import { loadSimulation } from "./load-simulation.js";

const NAME = "Spring Gala";
const HALL = { size: 120, tracksAGenre: 60, heard: 80, songs: 24 };

/** The first users get tickets to a concert of five contrasting pairs of the choir's songs, and then rate it. */
export async function seedConcert(store: Store, options: SimulationOptions): Promise<void> {
  const { seed } = options;
  const tastes = simulateTastes({ ...HALL, seed });
  const holders = simulateListeners({ ...HALL, seed }).map(({ id }) => ({
    id,
    attributes: { ticket: "gala" },
  }));
  await store.write((writer) => upsertUsers(writer, holders));
  await loadSimulation(store, inTheApp("concert", tastes, options));

  const planning = { audience: { ids: holders.map(({ id }) => id) }, candidates: tastes.songs };
  const pairs = await store.read(async (reader) => {
    const plan = await concertProgram(reader, { ...planning, strategy: "AVERAGE" });
    return contrastingPairs(reader, plan, { count: 5, minDistance: 0 });
  });
  const program = pairs.flatMap(({ first, second }) => [first.id, second.id]);
  const { key } = await createConcert(store, { name: NAME, program, ...planning });

  const visitors = await store.read((reader) => visitorsInOrder(reader, key));
  const { ratings, choices } = simulateAnswers(program, visitors, seed);
  const answers = [...ratings.map(ratingAnswer), ...choices.map(choiceAnswer)];
  await store.write((writer) =>
    recordAnswers(writer, NAME, answers, (problem) => {
      throw problem;
    }),
  );
}
