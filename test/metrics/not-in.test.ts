import { beforeAll, expect, test } from "@jest/globals";
import { history, MONDAY, WEEK } from "../support/rows.js";
import { useService } from "../support/service.js";

const service = useService();

const NOT_FREE = '{attributes: [{name: "plan", notIn: ["free"]}]}';

/** Each week ann listens once, bob twice, cy four times and di eight times, so a sum tells who is in it. */
const LISTENS = { ann: 1, bob: 2, cy: 4, di: 8 };

beforeAll(async () => {
  await service.addEvents(
    Object.entries(LISTENS).flatMap(([user, listens]) =>
      [0, 1, 2].flatMap((week) =>
        history(user, `${user}'s`, "L".repeat(listens), { start: MONDAY + week * WEEK }),
      ),
    ),
  );
  // Ann upgrades as week 1 begins, and Bob loses his plan a millisecond later. Cy never has one.
  await service.data(`mutation {
    upsertUsers(users: [
      {id: "ann", since: "2025-01-08T00:00:00Z", attributes: {plan: "free", country: "FR"}},
      {id: "ann", since: "2025-01-13T00:00:00Z", attributes: {plan: "premium"}},
      {id: "bob", since: "2025-01-01T00:00:00Z", attributes: {plan: "free"}},
      {id: "bob", since: "2025-01-13T00:00:00.001Z", attributes: {plan: null}},
      {id: "di", attributes: {plan: "free", country: "DE"}}]) { __typename }
    upsertTracks(tracks: [
      {id: "ann's", attributes: {mood: "calm"}}, {id: "bob's", attributes: {mood: "loud"}},
      {id: "cy's", attributes: {mood: "sleep"}}]) { __typename }
    recordAssignments(assignments: [
      ${Object.keys(LISTENS).map(
        (id) =>
          `{experiment: "trial", userId: "${id}", variant: "control", assignedAt: "2025-01-13T00:00:00Z"}`,
      )}]) { __typename } }`);
});

const idsOf = async (list, attributes) =>
  (await service.data(`{ ${list}(filter: {attributes: [${attributes}]}) { nodes { id } } }`))[list].nodes.map(
    ({ id }) => id,
  );

test("a list of users goes by the latest values, and whoever lacks the attribute passes", async () => {
  expect(await idsOf("users", '{name: "plan", notIn: ["free"]}')).toEqual(["ann", "bob", "cy"]);
  expect(await idsOf("users", '{name: "plan", notIn: ["free", "premium"]}')).toEqual(["bob", "cy"]);
  expect(await idsOf("users", '{name: "plan", notIn: ["gold"]}')).toEqual(["ann", "bob", "cy", "di"]);
  expect(
    await idsOf("users", '{name: "plan", notIn: ["free"]}, {name: "country", in: ["FR", "DE"]}'),
  ).toEqual(["ann"]);
});

test("a track that lacks the attribute passes, in a list and in a measure", async () => {
  const condition = '{name: "mood", notIn: ["sleep", "loud"]}';
  expect(await idsOf("tracks", condition)).toEqual(["ann's", "di's"]);
  const { trend } = await service.data(`{
    trend(metric: {define: {measure: {events: {tracks: {attributes: [${condition}]}}}}}, from: "2025-01-20") { users mean } }`);
  expect(trend).toEqual([{ users: 4, mean: (1 + 8) / 4 }]);
});

test("a trend goes by the values at each period's start", async () => {
  const trend = async (more) =>
    (await service.data(`{ trend(metric: {metric: LISTENS}, users: ${NOT_FREE}, ${more}) { users mean } }`))
      .trend;
  expect(await trend('from: "2025-01-06"')).toEqual([
    { users: 1, mean: 4 },
    { users: 2, mean: (1 + 4) / 2 },
    { users: 3, mean: expect.closeTo((1 + 2 + 4) / 3, 10) },
  ]);
  expect(await trend('grain: DAY, from: "2025-01-12", to: "2025-01-14"')).toEqual([
    { users: 1, mean: 0 },
    { users: 2, mean: (1 + 4) / 2 },
    { users: 3, mean: 0 },
  ]);
});

test("a readout goes by the values at assignment", async () => {
  const { experiment } = await service.data(`{ experiment(name: "trial") {
    readout(users: ${NOT_FREE}, cuped: false, metrics: [{metric: LISTENS}]) { metrics { variants { users mean } } } } }`);
  expect(experiment.readout.metrics).toEqual([{ variants: [{ users: 2, mean: (2 + 8) / 2 }] }]);
});

test.each(['{name: "plan"}', '{name: "plan", in: ["free"], notIn: ["premium"]}'])(
  "a condition needs one of `in` and `notIn`: %s",
  async (condition) => {
    const filter = `{attributes: [${condition}]}`;
    for (const question of [
      `users(filter: ${filter}) { totalCount }`,
      `trend(metric: {metric: LISTENS}, users: ${filter}) { mean }`,
    ]) {
      expect(await service.error(`{ ${question} }`)).toEqual({
        code: "BAD_USER_INPUT",
        message: expect.stringContaining('attributes must have one of in and notIn, for "plan"'),
      });
    }
  },
);
