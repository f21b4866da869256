import { beforeAll, expect, test } from "@jest/globals";
import { parseExactly } from "../../src/runtime/text/exact-json.js";
import { reprise } from "../support/command.js";
import { useService } from "../support/service.js";

// 2^53 + 1, which a double rounds to 2^53.
const [ODD, EVEN] = ["9007199254740993", "9007199254740992"];
const USER = "query ($id: ID!) { user(id: $id) { id } }";

const [service, empty] = [useService(), useService()];

beforeAll(() => service.addUsers([{ id: EVEN }, { id: ODD }]));

async function post(query, variables, { server } = service) {
  const response = await fetch(`${server.url}/graphql`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: `{"query": ${JSON.stringify(query)}, "variables": ${variables}}`,
  });
  return JSON.parse(await response.text());
}

test("neighbouring ids past 2^53 in a body stay two users, and such an attribute keeps its digits", async () => {
  await post(
    "mutation ($users: [UserInput!]!) { upsertUsers(users: $users) { stored } }",
    `{"users": [{"id": ${EVEN}}, {"id": ${ODD}, "attributes": {"account": -${ODD}, "note": "a\\": ${ODD}"}}]}`,
    empty,
  );
  expect((await empty.data("{ users { nodes { id attributes } } }")).users.nodes).toEqual([
    { id: EVEN, attributes: {} },
    { id: ODD, attributes: { account: `-${ODD}`, note: `a": ${ODD}` } },
  ]);
});

test("a GET's variables are exact", async () => {
  const search = new URLSearchParams({ query: USER, variables: `{"id":${ODD}}` });
  const response = await fetch(`${service.server.url}/graphql?${search}`);
  expect(await response.json()).toEqual({ data: { user: { id: ODD } } });
});

test("the command's variables are exact, on a store and on a server", async () => {
  const input = "query ($ids: [ID!]) { users(filter: {ids: $ids}) { nodes { id } } }";
  const env = { DATABASE_URL: service.database.url };
  for (const args of [
    ["--variables", `{"ids": [${ODD}]}`],
    ["--var", `ids=${ODD}`, "--url", service.server.url],
  ]) {
    const { stdout } = await reprise(["query", ...args], { input, env });
    expect(JSON.parse(stdout).data.users.nodes).toEqual([{ id: ODD }]);
  }
});

test("a Float with as many digits is still a number", async () => {
  const weights = `[{"variant": "control", "weight": 30000000000000000}, {"variant": "b", "weight": 1e16}]`;
  const { data } = await post(
    "mutation ($input: ExperimentInput!) { defineExperiment(input: $input) { definitions { weights { weight } } } }",
    `{"input": {"name": "e", "weights": ${weights}}}`,
  );
  const read = data.defineExperiment.definitions[0].weights.map(({ weight }) => weight);
  expect(Math.max(...read) / Math.min(...read)).toBeCloseTo(3);
});

test.each([`${ODD}.0`, "9.007199254740993e15"])("the id %s is refused, and not rounded", async (id) => {
  expect((await post(USER, `{"id": ${id}}`)).errors).toMatchObject([
    { message: expect.stringMatching(/^\$id .* Send it as text/), extensions: { code: "BAD_USER_INPUT" } },
  ]);
});

test("a long number does not make invalid JSON valid", async () => {
  expect((await post(USER, `{"id": 0${ODD}}`)).errors[0].message).toContain("not JSON");
});

test("a JSON value in a query's own text keeps a long number's digits", async () => {
  await service.data(
    `mutation { upsertTracks(tracks: [{id: "t", attributes: {code: ${ODD}, year: 1999}}]) { stored } }`,
  );
  expect((await service.data(`{ track(id: "t") { attributes } }`)).track.attributes).toEqual({
    code: ODD,
    year: "1999",
  });
});

test("digits in a text stay as they are, even after millions of escapes", () => {
  const text = `${"\n".repeat(4_000_000)}\\", 9007199254740993`;
  expect(parseExactly(`[${JSON.stringify(text)}, 9007199254740993]`)).toEqual([text, "9007199254740993"]);
});
