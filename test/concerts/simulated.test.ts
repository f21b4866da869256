import { beforeAll, expect, test } from "@jest/globals";
import { CIRCLES, RANK_SLOPE, simulateTastes } from "../../seeds/concert.js";
import { seedConcert } from "../../src/cli/demo/seed-concert.js";
import { useService } from "../support/service.js";

const [service, forwards, backwards] = [useService(), useService(), useService()];
beforeAll(() => seedConcert(service.store, { size: 200, seed: 1 }), 60_000);

test("the demo's concert shows the planted circles and the planted slope", async () => {
  const { concert } = await service.data(`{ concert(name: "Spring Gala") {
    visitors visitorsWithoutProfile groups { label } pairs { number }
    evaluation { liking { fit { slope { estimate standardError } } } pairPredictions { pValue } } } }`);
  expect(concert).toMatchObject({ visitors: 110, visitorsWithoutProfile: 10, pairs: { length: 5 } });
  expect(concert.groups.map(({ label }) => label).sort()).toEqual(
    CIRCLES.map((genres) => genres.join(", ")).sort(),
  );
  const { estimate, standardError } = concert.evaluation.liking.fit.slope;
  expect(Math.abs(estimate - RANK_SLOPE)).toBeLessThan(3 * standardError);
  expect(standardError).toBeLessThan(0.01);
  expect(concert.evaluation.pairPredictions.pValue).toBeLessThan(0.001);
});

test("the order in which users and tracks arrived changes nothing", async () => {
  const { tracks, events, songs } = simulateTastes({
    size: 14,
    seed: 2,
    tracksAGenre: 100,
    heard: 250,
    songs: 12,
  });
  const answers = [];
  for (const [each, order] of [
    [forwards, (rows) => rows],
    [backwards, (rows) => rows.toReversed()],
  ] as const) {
    const halves = (rows) => order([rows.slice(0, rows.length / 2), rows.slice(rows.length / 2)]);
    for (const half of halves(tracks)) await each.addTracks(half);
    for (const half of halves([...events()])) await each.addEvents(half);
    const query = `query ($songs: [ID!]!) { concertProgram(audience: {}, candidates: $songs) {
      ranking { track { id } score } groups(by: {count: 6}) { label visitors genres { share } } pairs { first { id } split } } }`;
    answers.push(await each.data(query, { songs: order(songs) }));
  }
  expect(answers[0].concertProgram.groups).toHaveLength(6);
  expect(answers[1]).toEqual(answers[0]);
}, 60_000);
