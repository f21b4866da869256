import { beforeAll, expect, test } from "@jest/globals";
import { history } from "../support/rows.js";
import { useService } from "../support/service.js";

const service = useService();

beforeAll(async () => {
  await service.addEvents([
    ...history("ann", "t", "LL", { context: "radio" }),
    ...history("ann", "u", "L", { context: "mix" }),
  ]);
  await service.addUsers([{ id: "ann", attributes: { country: "FR", plan: "free" } }]);
  await service.addTracks([{ id: "t", attributes: { label: "Blue" } }]);
});

test.each([
  `trend(metric: {metric: LISTENS}, surface: "raido") { mean }`,
  `userWeeks(surface: "raido") { totalCount }`,
  `user(id: "ann") { weeks(surface: "raido") { week } }`,
  `exposureCurve(range: {discoveredOn: "raido"}) { histories }`,
  `goalClusters(surface: "raido") { version }`,
  `satisfactionModel(surface: "raido") { version }`,
  `satisfactionByLove(surface: "raido") { question }`,
  `surveyQuestions(surface: "raido")`,
  `aaCheck(surface: "raido") { users }`,
])("a misspelt surface is refused with the nearest names: %s", async (field) => {
  expect(await service.error(`{ ${field} }`)).toEqual({
    code: "BAD_USER_INPUT",
    message: expect.stringContaining(
      'is "raido"; expected a context that events have, such as "radio", "mix"',
    ),
  });
});

test.each([
  `trend(metric: {metric: LISTENS}, users: {attributes: [{name: "Contry", in: ["FR"]}]}) { mean }`,
  `exposureCurve(users: {attributes: [{name: "Contry", in: ["FR"]}]}) { histories }`,
  `exposureCurves(by: {field: USER_ATTRIBUTE, name: "Contry"}) { label }`,
  `reliability(users: {attributes: [{name: "Contry", in: ["FR"]}]}) { cells { playCount } }`,
  `users(filter: {attributes: [{name: "Contry", in: ["FR"]}]}) { totalCount }`,
])("a misspelt user attribute is refused with the nearest names: %s", async (field) => {
  expect((await service.error(`{ ${field} }`)).message).toContain(
    'is "Contry"; expected an attribute that users have, such as "country", "plan"',
  );
});

test("a misspelt track attribute is refused, but a value that nobody has is an empty answer", async () => {
  const query = (name) => `{ tracks(filter: {attributes: [{name: "${name}", in: ["Red"]}]}) { totalCount } }`;
  expect((await service.error(query("lable"))).message).toBe(
    'attributes.name is "lable"; expected an attribute that tracks have, such as "label"',
  );
  expect(await service.data(query("label"))).toEqual({ tracks: { totalCount: 0 } });
});
