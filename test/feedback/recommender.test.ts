import { afterEach, beforeAll, beforeEach, describe, expect, test } from "@jest/globals";
import { simulateHabits, tasteOf } from "../../seeds/habits.js";
import { RECOMMENDERS, unpack } from "../../src/metrics/recommend/model.js";
import { dot } from "../../src/stats/linear/dot.js";
import { reprise } from "../support/command.js";
import { near } from "../support/near.js";
import { askerWith, codeOf } from "../support/public-key.js";
import { history, MONDAY } from "../support/rows.js";
import { Service, useService } from "../support/service.js";
import { denseSolution, rowsOf } from "./dense.js";
import { inAnotherOrder, withLog } from "./with-log.js";

describe("a log of three histories", () => {
  let service;
  const ASK = `{ user(id: "ann") { recommendations { score } } }`;

  const fitWithBob = async () => {
    await service.addEvents(history("bob", "a", "SL"));
    await service.data("mutation { fitRecommender { version } }");
  };

  beforeEach(async () => {
    service = await new Service().start();
    await service.addEvents([...history("ann", "a", "SLL"), ...history("ann", "b", "S")]);
  });
  afterEach(() => service.stop());

  test("nothing is recommended before a fit, and one listener is too few to fit on", async () => {
    expect(await service.error(ASK)).toEqual({
      code: "MODEL_NOT_FITTED",
      message: "There is no fitted recommender model. Fit one with: reprise fit recommender",
    });
    expect(await service.error("mutation { fitRecommender { version } }")).toMatchObject({
      code: "NOT_ENOUGH_DATA",
    });
  });

  // With Bob's "SL", the plays up to a first listen are 2 listens and 3 skips: Beta(7, 8). Ann's second listen
  // is alone in its cell: Beta(6, 5). The widths of their intervals are SciPy's.
  const [first, second] = [7 / 15, 6 / 11];
  const [firstWidth, secondWidth] = [0.4808759823, 0.5500540923];
  test.each([
    ["COUNT", 2, 1],
    ["LOG_COUNT", Math.log(3), Math.log(2)],
    ["POSTERIOR", first + second, first],
    ["LOG_POSTERIOR", Math.log(1 + first + second), Math.log(1 + first)],
    ["CERTAINTY", first / (0.01 + firstWidth) + second / (0.01 + secondWidth), first / (0.01 + firstWidth)],
  ])("%s weighs histories by its formula", async (weighting, ann, bob) => {
    await service.addEvents(history("bob", "a", "SL"));
    const { model } = await service.data(
      `mutation { model: fitRecommender(weighting: ${weighting}, strength: 3) { alpha users tracks histories } }`,
    );
    expect(model).toEqual(near({ alpha: 3 / ((ann + bob) / 2), users: 2, tracks: 1, histories: 2 }));
  });

  test("a track that went with its erased listener is not recommended", async () => {
    await service.addEvents([...history("cy", "private", "L"), ...history("cy", "b", "L")]);
    await fitWithBob();
    await service.data(`mutation { eraseUser(id: "cy") }`);
    expect(await service.data(`{ user(id: "bob") { recommendations { track { id } } } }`)).toEqual({
      user: { recommendations: [{ track: { id: "b" } }] },
    });
  });

  test("a user who has played every known track gets none", async () => {
    await fitWithBob();
    expect(await service.data(ASK)).toEqual({ user: { recommendations: [] } });
  });

  test("a model of two users is not described to a public key", async () => {
    await fitWithBob();
    const ask = await askerWith(service, "aggregates");
    expect(codeOf(await ask("{ recommenderModel { users } }"))).toBe("COHORT_TOO_SMALL");
  });

  test.each([
    ["mutation { fitRecommender(factors: 129) { version } }", "factors is 129; expected 1 to 128"],
    ["mutation { fitRecommender(strength: 0) { version } }", "strength is 0; expected 0.01 to 1000"],
    [`{ user(id: "ann") { recommendations(first: 0) { score } } }`, "first is 0; expected 1 to 100"],
  ])("%s is refused", async (query, message) => {
    expect(await service.error(query)).toEqual({ code: "BAD_USER_INPUT", message });
  });
});

describe("a simulated log with tastes", () => {
  const service = useService();
  const simulation = simulateHabits({ size: 400, seed: 3 });
  const events = [...simulation.events()];
  const FIT = "mutation { fitRecommender(weighting: LOG_COUNT, factors: 8, strength: 2) { losses } }";
  const ids = Array.from({ length: 40 }, (_, index) => `u${String(index).padStart(6, "0")}`);
  const PAGE = `{ users(first: 40, filter: {ids: ${JSON.stringify(ids)}}) { nodes { id recommendations { score track { id } } } } }`;
  const recommended = async (id, first = 10) =>
    (
      await service.data(`{ user(id: "${id}") { recommendations(first: ${first}) {
        score basis track { id genre } model { version weighting } } } }`)
    ).user.recommendations;

  beforeAll(async () => {
    await service.addTracks(simulation.tracks);
    await service.addEvents(events);
    await service.data(FIT);
  });
  afterEach(() => service.store.write((writer) => writer.run("delete from models where version > 1")));

  test("users get tracks of their planted taste, and none that they have played", async () => {
    const played = new Set(events.map(({ userId, trackId }) => `${userId} ${trackId}`));
    const genres = new Map(simulation.tracks.map(({ id, genre }) => [id, genre]));
    const picks = (await service.data(PAGE)).users.nodes.flatMap(({ id, recommendations }, index) =>
      recommendations.map(({ track }) => ({
        pair: `${id} ${track.id}`,
        suits: genres.get(track.id) === tasteOf(index),
      })),
    );
    expect(picks.filter(({ pair }) => played.has(pair))).toEqual([]);
    // By chance, 50 of the 400 would.
    expect(picks.filter(({ suits }) => suits).length).toBeGreaterThan(300);
  });

  test("the same log in another order gives the same recommendations", async () => {
    const other = await withLog(inAnotherOrder(events), async (twin) => {
      await twin.data(FIT);
      return twin.data(PAGE);
    });
    expect(other).toEqual(await service.data(PAGE));
  });

  test("a user who came after the fit is scored by a dense solve on their plays", async () => {
    const plays = { h003: "LLSL", h011: "L", h019: "S", unknown: "LL" };
    await service.addEvents(
      Object.entries(plays).flatMap(([track, outcomes]) => history("new", track, outcomes)),
    );
    const model: any = await service.store.read((reader) => RECOMMENDERS.require(reader, null));
    const Y = rowsOf(unpack(model).side.vectors, model.factors);
    const weights = model.trackIds.map((id) => ({ h003: Math.log(4), h011: Math.log(2) })[id] ?? 0);
    const x = denseSolution(Y, weights, model);
    const expected = model.trackIds
      .map((id, column) => ({ track: { id }, score: dot(x, Y[column]), basis: "PERSONAL" }))
      .filter(({ track }) => !(track.id in plays))
      .sort((a, b) => b.score - a.score);
    expect(await recommended("new")).toMatchObject(near(expected.slice(0, 10), 5));
  });

  test("a user with no listen gets the tracks with most listeners, labelled so, less any that they skipped", async () => {
    const listens = events.filter(({ msPlayed }) => msPlayed >= 30_000);
    const usersOf = (some) => new Set(some.map(({ userId }) => userId)).size;
    const popular = simulation.tracks
      .map(({ id }) => ({
        track: { id },
        score: usersOf(listens.filter(({ trackId }) => trackId === id)) / usersOf(listens),
        basis: "POPULAR",
        model: { version: 1, weighting: "LOG_COUNT" },
      }))
      .sort((a, b) => b.score - a.score);
    await service.addUsers([{ id: "idle" }]);
    await service.addEvents(history("skipper", popular[0].track.id, "S", { start: MONDAY }));
    expect(await recommended("idle", 3)).toMatchObject(popular.slice(0, 3));
    expect(await recommended("skipper", 3)).toMatchObject(popular.slice(1, 4));
  });

  test("the command stores a new version, which a running server then uses; neither names a user", async () => {
    const env = { DATABASE_URL: service.database.url };
    const { stdout } = await reprise(["fit", "recommender", "--weighting", "CERTAINTY", "--factors", "4"], {
      env,
    });
    expect(stdout).toMatch(/^Recommender version 2, weighted by CERTAINTY/);
    expect(await recommended("u000001", 1)).toMatchObject([
      { model: { version: 2, weighting: "CERTAINTY" } },
    ]);
    expect(await service.data("{ recommenderModel(version: 1) { factors } }")).toEqual({
      recommenderModel: { factors: 8 },
    });
    const stored = await service.store.read((reader) => reader.rows("select content from models"));
    expect(JSON.stringify(stored)).not.toMatch(/"u\d{6}"/);
  });
});
