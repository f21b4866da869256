import { beforeAll, expect, test } from "@jest/globals";
import { createApiKey } from "../../src/store/access/api-keys.js";
import { useService } from "../support/service.js";

const GRAPHQL_TYPE = "application/graphql-response+json";
const APOLLO_CLIENT = `${GRAPHQL_TYPE},application/json;q=0.9`;

const service = useService({ limits: { bodyMegabytes: 1, fields: 5 } });
let key;
beforeAll(
  async () => void (key = await service.store.write((writer) => createApiKey(writer, "k", "analyst"))),
);

async function send(accept, { headers = {}, query = "{ __typename }", ...init }: any) {
  const response = await fetch(`${service.server.url}/graphql`, {
    method: "POST",
    body: JSON.stringify({ query }),
    headers: { accept, "content-type": "application/json", authorization: `Bearer ${key}`, ...headers },
    ...init,
  });
  const type = response.headers.get("content-type").split(";")[0];
  return { status: response.status, type, code: (await response.json()).errors?.[0].extensions.code };
}

test.each([
  ["no key", 401, "UNAUTHENTICATED", { headers: { authorization: "" } }],
  ["another site", 403, "FORBIDDEN", { headers: { "sec-fetch-site": "cross-site" } }],
  ["another role's field", 403, "FORBIDDEN", { query: `mutation { eraseUser(id: "a") }` }],
  ["a broken body", 400, "BAD_USER_INPUT", { body: "{" }],
  ["a large body", 413, "LIMIT_EXCEEDED", { query: " ".repeat(2 ** 20) }],
  ["too many fields", 400, "LIMIT_EXCEEDED", { query: "{ a b c d e f g }" }],
  ["a body that is not JSON", 415, "BAD_REQUEST", { headers: { "content-type": "text/plain" } }],
  ["another method", 405, "BAD_REQUEST", { method: "PUT" }],
])("the refusal of %s has the media type that was asked for", async (_, status, code, request) => {
  expect(await send(APOLLO_CLIENT, request)).toEqual({ status, code, type: GRAPHQL_TYPE });
  expect(await send("application/json", request)).toEqual({ status, code, type: "application/json" });
});

test.each(["*/*", `${GRAPHQL_TYPE}, application/json`, `${GRAPHQL_TYPE};q=0.1, application/json`])(
  "with Accept: %s, a refusal has the type that an answer has",
  async (accept) => {
    expect((await send(accept, { body: "{" })).type).toBe((await send(accept, {})).type);
  },
);
