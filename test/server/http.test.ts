import { createHash } from "node:crypto";
import { afterEach, beforeEach, describe, expect, jest, test } from "@jest/globals";
import { auditServer } from "graphql-http";
import { AnswerCache } from "../../src/server/answer-cache.js";
import { createApiKey } from "../../src/store/access/api-keys.js";
import { Transaction } from "../../src/store/db/transaction.js";
import { serve } from "../support/command.js";
import { sql } from "../support/database.js";
import { history, WEEK } from "../support/rows.js";
import { Service } from "../support/service.js";

const EVENTS = "{ overview { events } }";

afterEach(() => jest.restoreAllMocks());

describe("the endpoint", () => {
  let service;
  beforeEach(async () => void (service = await new Service().start()));
  afterEach(() => service.stop());

  const get = (parameters, headers = {}) =>
    fetch(`${service.server.url}/graphql?${new URLSearchParams(parameters)}`, { headers });

  test("passes every MUST of the GraphQL over HTTP audit", async () => {
    const musts = (await auditServer({ url: `${service.server.url}/graphql` })).filter(({ name }) =>
      name.startsWith("MUST"),
    );
    expect(musts.length).toBeGreaterThan(10);
    expect(musts.filter(({ status }) => status !== "ok").map(({ name }) => name)).toEqual([]);
  });

  test("answers again from its cache, until the store or the week changes", async () => {
    // The server's own loading runs statements too.
    await service.server.readiness.loaded;
    const statements = jest.spyOn(Transaction.prototype, "enqueue");
    const ask = async () => {
      statements.mockClear();
      return [
        (await service.data(EVENTS)).overview.events,
        statements.mock.calls.length > 0 ? "computed" : "kept",
      ];
    };
    expect([await ask(), await ask()]).toEqual([
      [0, "computed"],
      [0, "kept"],
    ]);
    await service.addEvents(history("a", "x", "LL"));
    expect([await ask(), await ask()]).toEqual([
      [2, "computed"],
      [2, "kept"],
    ]);
    jest.spyOn(Date, "now").mockReturnValue(Date.now() + WEEK);
    expect(await ask()).toEqual([2, "computed"]);
  });

  test("never answers a mutation from its cache, or runs one for a GET", async () => {
    const query = `mutation { upsertUsers(users: [{id: "b", age: 20}]) { stored } }`;
    expect((await get({ query })).status).toBe(405);
    expect(
      [await service.data(query), await service.data(query)].map(({ upsertUsers }) => upsertUsers.stored),
    ).toEqual([1, 0]);
  });

  test("gives a GET an ETag, which holds for as long as the answer does", async () => {
    const { headers } = await get({ query: EVENTS });
    const again = async () => (await get({ query: EVENTS }, { "if-none-match": headers.get("etag") })).status;
    expect([headers.get("cache-control"), await again()]).toEqual(["private, no-cache", 304]);
    await service.addUsers([{ id: "c" }]);
    expect(await again()).toBe(304);
    await service.addEvents(history("c", "x", "L"));
    expect(await again()).toBe(200);
  });

  test("runs a persisted query by its hash, once it has seen the text", async () => {
    await service.addTracks([{ id: "x" }]);
    const query = "{ overview { tracks } }";
    const extensions = JSON.stringify({
      persistedQuery: { version: 1, sha256Hash: createHash("sha256").update(query).digest("hex") },
    });
    const ask = async (parameters) => JSON.parse(await (await get({ extensions, ...parameters })).text());
    expect((await ask({})).errors[0].extensions.code).toBe("PERSISTED_QUERY_NOT_FOUND");
    expect((await ask({ query: EVENTS })).errors).toHaveLength(1);
    expect([await ask({ query }), await ask({})]).toEqual(
      Array(2).fill({ data: { overview: { tracks: 1 } } }),
    );
  });

  test("refuses a body that is not UTF-8, and does not change its text", async () => {
    const body = Buffer.from(
      `{"query": "mutation { upsertUsers(users: [{id: \\"Zoé\\"}]) { stored } }"}`,
      "latin1",
    );
    const response = await fetch(`${service.server.url}/graphql`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body,
    });
    expect([response.status, (await response.json()).errors[0].message]).toEqual([
      400,
      expect.stringContaining("not JSON in UTF-8"),
    ]);
  });

  test("names a required argument whose variable is null", async () => {
    expect(await service.error("query ($n: Int) { users(first: $n) { totalCount } }", { n: null })).toEqual({
      code: "BAD_USER_INPUT",
      message: 'Argument "first" of non-null type "Int!" must not be null.',
    });
  });

  test("shows a client neither SQL nor a stack when something breaks", async () => {
    await sql(service.database.url, "alter table tracks rename column artist to broken");
    const { errors } = await service.ask("{ artists { totalCount } }");
    await sql(service.database.url, "alter table tracks rename column broken to artist");
    expect(errors).toEqual([
      {
        message: "Something went wrong on the server.",
        extensions: { code: "INTERNAL_SERVER_ERROR" },
        locations: [{ line: 1, column: 3 }],
        path: ["artists"],
      },
    ]);
  });

  test("logs JSON lines and counts metrics that hold no key, id or query", async () => {
    const key = await service.store.write((writer) => createApiKey(writer, "ops", "admin"));
    const server = await serve(["serve"], {
      env: { DATABASE_URL: service.database.url, REPRISE_LOG_LEVEL: "info" },
    });
    const call = async (path) =>
      (await fetch(`${server.url}${path}`, { headers: { authorization: `Bearer ${key}` } })).text();
    for (const query of Array(2).fill(`query Secret { user(id: "secret") { id } }`).concat("{ secret }"))
      await call(`/graphql?query=${query}`);
    await call("/secret");
    const metrics = await call("/metrics");
    const { stderr, code } = await server.stop();

    expect(code).toBe(0);
    expect(
      stderr
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line))
        .slice(0, 3),
    ).toMatchObject([
      { route: "/graphql", status: 200, keyId: 1, role: "admin", operation: "query", cache: "miss" },
      { status: 200, cache: "hit" },
      { status: 400, errors: ["GRAPHQL_VALIDATION_FAILED"] },
    ]);
    expect(metrics).toContain(
      'reprise_request_duration_seconds_count{route="/graphql",operation="query",status="200"} 2',
    );
    expect(metrics).toContain('reprise_cache_lookups_total{result="hit"} 1');
    expect(stderr + metrics).not.toMatch(new RegExp(`secret|${key}|127\\.0\\.0\\.1`, "i"));
  });
});

test("the answer cache stays within its bytes", () => {
  const cache = new AnswerCache(100_000);
  for (let n = 0; n < 100; n++) cache.set(String(n), { status: 200, headers: {}, body: Buffer.alloc(9500) });
  expect([cache.bytes, cache.get("0"), cache.get("99")?.status]).toEqual([100_000, undefined, 200]);
});
