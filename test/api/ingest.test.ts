import { expect, test } from "@jest/globals";
import { toEvent } from "../../src/api/ingest/to-rows.js";
import { userTables } from "../../src/store/db/migrating/user-tables.js";
import { useService } from "../support/service.js";

const service = useService();

const RECORD = "mutation ($events: [EventInput!]!) { recordEvents(events: $events) { stored duplicates } }";
const USERS = "mutation ($users: [UserInput!]!) { upsertUsers(users: $users) { stored duplicates } }";
const TRACKS = "mutation ($tracks: [TrackInput!]!) { upsertTracks(tracks: $tracks) { stored duplicates } }";

const event = (userId, more = {}) => ({
  userId,
  trackId: "t",
  timestamp: "2025-01-06T12:00:00Z",
  msPlayed: 40_000,
  ...more,
});
const record = async (events) => (await service.data(RECORD, { events })).recordEvents;

test("a late event takes its place in the history, and a retry stores nothing", async () => {
  expect(await record([event("a"), event("a", { timestamp: "2025-01-06T13:00:00+01:00" })])).toEqual({
    stored: 1,
    duplicates: 1,
  });
  const late = [
    event("a", { timestamp: "2025-01-01T00:00:00Z", listened: false }),
    event("a", { kind: "SAVE", msPlayed: null }),
  ];
  expect([await record(late), await record(late)]).toEqual([
    { stored: 2, duplicates: 0 },
    { stored: 0, duplicates: 2 },
  ]);
  const { user } = await service.data(
    '{ user(id: "a") { exposureCurve(range: { first: 1, last: 2 }) { points { listens } } } }',
  );
  expect(user.exposureCurve.points).toEqual([{ listens: 0 }, { listens: 1 }]);
});

test.each([
  [
    { msPlayed: -5 },
    "events[1].msPlayed is -5; expected a whole number of milliseconds from 0 to 2147483647",
  ],
  [{ msPlayed: null }, "events[1].msPlayed is empty; expected a play to have it, or listened"],
  [
    { timestamp: "2999-01-01T00:00:00Z" },
    'events[1].timestamp is "2999-01-01T00:00:00.000Z"; expected a time from 1970 to a day from now',
  ],
  [{ trackId: " " }, "events[1].trackId is empty; expected some text"],
  [
    { trackId: "x".repeat(801) },
    expect.stringMatching(/^events\[1\].trackId is .*; expected at most 800 characters/),
  ],
  [{ trackId: null }, "events[1].trackId is empty; expected some text"],
  [{ trackId: null, name: "Album View" }, "events[1].trackId is empty; expected some text"],
  [{ name: " " }, "events[1].name is empty; expected some text"],
  [{ name: "x".repeat(201) }, expect.stringMatching(/^events\[1\].name is .*at most 200 characters/)],
  [{ id: "x".repeat(801) }, expect.stringMatching(/^events\[1\].id is .*at most 800 characters/)],
  [{ value: 1e101 }, "events[1].value is 1e+101; expected a number within ±1e100"],
  [{ properties: "ios" }, 'events[1].properties is "ios"; expected an object of names and values'],
  [
    { properties: { os: {} } },
    'events[1].properties.os is "an object"; expected text, a number, a boolean or null',
  ],
  [{ properties: { " ": "ios" } }, "events[1].properties (a name) is empty; expected some text"],
  [
    { properties: { url: "x".repeat(501) } },
    expect.stringMatching(/^events\[1\].properties.url is .*at most 500 characters/),
  ],
  [
    { properties: Object.fromEntries(Array.from({ length: 101 }, (_, at) => [`p${at}`, at])) },
    "events[1].properties is 101; expected at most 100 of them",
  ],
  [{ context: "a\0" }, expect.stringMatching(/^events\[1\].context is .*NUL/)],
  [{ userId: "\ud800" }, expect.stringMatching(/^events\[1\].userId is .*lone surrogate/)],
])("an invalid event refuses its whole batch, and creates nobody (%#)", async (fault, message) => {
  expect(await service.error(RECORD, { events: [event("new"), event("new", fault)] })).toEqual({
    code: "BAD_USER_INPUT",
    message,
  });
  expect(await service.data('{ user(id: "new") { id } }')).toEqual({ user: null });
});

test("a name takes the place of the kind, and a known one is that kind in any spelling", async () => {
  expect(
    await record([event("n", { kind: "PLAYLIST_ADD" }), event("n", { kind: "SAVE", name: "Playlist Add" })]),
  ).toEqual({
    stored: 1,
    duplicates: 1,
  });
});

test("an event of a team's own name needs no track, and keeps its id, its value and its properties as text", () => {
  const properties = { Plan: " family ", seats: 6, trial: false, coupon: null, note: "" };
  const input = {
    id: "e1",
    userId: "u",
    timestamp: new Date(5),
    name: " Order Paid ",
    value: -0,
    properties,
  };
  expect(toEvent({ ...input, kind: "PLAY", msPlayed: 0 })).toEqual({
    id: "e1",
    userId: "u",
    trackId: null,
    timestamp: 5,
    name: "Order Paid",
    msPlayed: null,
    listened: null,
    context: null,
    value: 0,
    properties: { Plan: "family", seats: "6", trial: "false" },
  });
});

test("a batch holds 10,000 events and no more", async () => {
  const events = Array.from({ length: 10_001 }, (_, msPlayed) => event("many", { msPlayed }));
  expect(await service.error(RECORD, { events })).toMatchObject({ code: "LIMIT_EXCEEDED" });
  expect(await record(events.slice(1))).toEqual({ stored: 10_000, duplicates: 0 });
});

test("an upsert changes the fields that it is given, and null clears one", async () => {
  await service.data(USERS, { users: [{ id: "b", age: 30, attributes: { plan: "free", seats: 2 } }] });
  await service.data(TRACKS, {
    tracks: [{ id: "s", title: "One", genre: "pop", releaseDate: "2020-02-29" }],
  });
  expect(await service.data(USERS, { users: [{ id: "b", attributes: { plan: null } }] })).toEqual({
    upsertUsers: { stored: 1, duplicates: 0 },
  });
  await service.data(TRACKS, { tracks: [{ id: "s", title: "Two", genre: null }] });
  expect(
    await service.data('{ user(id: "b") { age attributes } track(id: "s") { title genre releaseDate } }'),
  ).toEqual({
    user: { age: 30, attributes: { seats: "2" } },
    track: { title: "Two", genre: null, releaseDate: "2020-02-29" },
  });
});

test.each([
  [USERS, { users: [{ id: "c", age: -1 }] }, "users[0].age is -1"],
  [USERS, { users: [{ id: "c", attributes: "FR" }] }, 'users[0].attributes is "FR"'],
  [USERS, { users: [{ id: "c", attributes: { tags: [] } }] }, "users[0].attributes.tags is"],
  [USERS, { users: [{ id: "c", attributes: { "a\0": "b" } }] }, "NUL"],
  [TRACKS, { tracks: [{ id: "c", energy: 64 }] }, "tracks[0].energy is 64; expected 0 to 1"],
])("an invalid user or track is refused by its field (%#)", async (mutation, variables, message) => {
  expect(await service.error(mutation, variables)).toEqual({
    code: "BAD_USER_INPUT",
    message: expect.stringContaining(message),
  });
});

test("erasure leaves nothing of a user in any table, however their id is composed", async () => {
  await record([event("Zoe\u0301", { context: "radio" })]);
  const [{ key }] = await service.store.read((reader) =>
    reader.rows<any>("select key from users where id = 'Zoé'"),
  );
  const erase = 'mutation { eraseUser(id: "Zoe\u0301") }';
  expect([await service.data(erase), await service.data(erase)]).toEqual([
    { eraseUser: true },
    { eraseUser: false },
  ]);
  await service.store.read(async (reader) => {
    for (const table of await userTables(reader))
      expect(await reader.rows(`select from ${table} where user_key = $1`, [key])).toEqual([]);
  });
  expect(await service.data('{ user(id: "Zoé") { id } overview { surfaces } }')).toEqual({
    user: null,
    overview: { surfaces: [] },
  });
});
