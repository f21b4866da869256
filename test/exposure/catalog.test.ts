import { beforeAll, expect, test } from "@jest/globals";
import { action, HOUR, MONDAY, play } from "../support/rows.js";
import { useService } from "../support/service.js";

const service = useService();

// In code point order. JavaScript's own sort would put the last two the other way round.
const IDS = ["007", "7", "B", "a", "é", "\uFF5E", "\u{1F600}"];

beforeAll(async () => {
  await service.addUsers(
    IDS.toReversed().map((id, index) => ({
      id,
      age: 20 + index,
      attributes: { plan: index % 2 ? "free" : "paid" },
    })),
  );
  await service.addTracks([
    {
      id: "t1",
      title: "Été 100%",
      artist: "Zoé",
      album: "One",
      releaseDate: "2025-01-01",
      acousticness: 0.1,
      danceability: 0.2,
      energy: 0.3,
      valence: 0,
    },
    { id: "t2", title: "a.c", artist: "Zoé", album: "One", releaseDate: "2024-12-31", energy: 0.5 },
    { id: "t3", title: "abc", artist: "Al", album: "One" },
    { id: "t4", album: "One" },
  ]);
});

async function allPages(list, fields, filter = "") {
  const query = `query ($after: String) { page: ${list}(first: 2, after: $after ${filter}) { totalCount nodes { ${fields} } pageInfo { hasNextPage endCursor } } }`;
  const nodes = [];
  for (let after = null; ;) {
    const { page } = await service.data(query, { after });
    nodes.push(...page.nodes.map((node) => Object.values(node)));
    after = page.pageInfo.endCursor;
    if (page.pageInfo.hasNextPage) continue;
    expect(page.totalCount).toBe(nodes.length);
    return nodes;
  }
}

test("users are listed by id in code point order", async () => {
  expect((await allPages("users", "id")).flat()).toEqual(IDS);
});

test("all of a filter's conditions hold, and its bounds are inclusive", async () => {
  const filter = `filter: {minAge: 21, maxAge: 25, attributes: [{name: "plan", in: ["free", "other"]}]}`;
  expect((await allPages("users", "age", filter)).flat()).toEqual([25, 23, 21]);
  expect(await allPages("users", "id", "filter: {ids: []}")).toEqual([]);
  expect((await allPages("tracks", "id", `filter: {releasedFrom: "2025-01-01"}`)).flat()).toEqual(["t1"]);
  expect((await allPages("tracks", "id", `filter: {releasedTo: "2024-12-31"}`)).flat()).toEqual(["t2"]);
});

test.each([
  ["éTÉ", ["t1"]],
  ["ZOÉ", ["t1", "t2"]],
  ["a.c", ["t2"]],
  ["%", ["t1"]],
  ["(", []],
])("a search for %s ignores case and takes its text literally", async (search, ids) => {
  expect((await allPages("tracks", "id", `filter: {search: "${search}"}`)).flat()).toEqual(ids);
});

test("artists and albums are listed with their tracks counted", async () => {
  expect(await allPages("artists", "name trackCount")).toEqual([
    ["Al", 1],
    ["Zoé", 2],
  ]);
  expect(await allPages("albums", "title artist trackCount releaseDate")).toEqual([
    ["One", null, 1, null],
    ["One", "Al", 1, null],
    ["One", "Zoé", 2, "2024-12-31"],
  ]);
});

test("a track has audio features only if it has all four", async () => {
  expect(
    await service.data(
      `{ a: track(id: "t1") { audioFeatures { valence } } b: track(id: "t2") { audioFeatures { energy } } c: track(id: "none") { id } }`,
    ),
  ).toEqual({
    a: { audioFeatures: { valence: 0 } },
    b: { audioFeatures: null },
    c: null,
  });
});

test("a user's plays are numbered in time order, with skips first at equal times", async () => {
  await service.addEvents([
    play("a", "t1", MONDAY + HOUR, { msPlayed: null, listened: true }),
    play("a", "t1", MONDAY + HOUR, { msPlayed: 29_999, context: "radio" }),
    play("a", "t1", MONDAY + 1, { msPlayed: 30_000 }),
    action("save", "a", "t1", MONDAY),
  ]);
  const { user } = await service.data(
    `{ user(id: "a") { plays(track: "t1") { exposure timestamp msPlayed listened context } } }`,
  );
  expect(user.plays).toEqual([
    { exposure: 1, timestamp: "2025-01-06T00:00:00.001Z", msPlayed: 30_000, listened: true, context: null },
    {
      exposure: 2,
      timestamp: "2025-01-06T01:00:00.000Z",
      msPlayed: 29_999,
      listened: false,
      context: "radio",
    },
    { exposure: 3, timestamp: "2025-01-06T01:00:00.000Z", msPlayed: null, listened: true, context: null },
  ]);
});

test("a cursor of another list is refused", async () => {
  const { users } = await service.data(`{ users(first: 1) { pageInfo { endCursor } } }`);
  expect(await service.error(`{ tracks(after: "${users.pageInfo.endCursor}") { totalCount } }`)).toEqual({
    code: "BAD_USER_INPUT",
    message: expect.stringMatching(/^after is .*; expected a cursor from an earlier page of the same list$/),
  });
});

test("an id or a name is found however its accents are composed or its ends are padded", async () => {
  expect(
    await service.data(
      `{ user(id: " e\u0301 ") { id } tracks(filter: {artists: ["Zoe\u0301"]}) { totalCount } }`,
    ),
  ).toEqual({
    user: { id: "é" },
    tracks: { totalCount: 2 },
  });
});

test("a search as long as an id can be is answered, and a longer one is refused by name", async () => {
  const query = "query ($search: String) { tracks(filter: {search: $search}) { totalCount } }";
  expect(await service.data(query, { search: "ß".repeat(800) })).toEqual({ tracks: { totalCount: 0 } });
  expect(await service.error(query, { search: "a".repeat(9000) })).toEqual({
    code: "BAD_USER_INPUT",
    message: expect.stringMatching(/^search is "a+…"; expected at most 800 characters$/),
  });
});
