import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "@jest/globals";
import { upsertTracks } from "../../src/store/catalog/upsert-catalog.js";
import { eraseUser } from "../../src/store/erasure/erase-user.js";
import { EventBatch } from "../../src/store/events/event-batch.js";
import { addEvents } from "../../src/store/events/write-events.js";
import { CREATE, fillHall, SONGS } from "../concerts/hall.js";
import { HOUR, MONDAY, play } from "../support/rows.js";
import { useService } from "../support/service.js";

const service = useService();

const PAST = "2025-01-06T12:00:00Z";
const inHours = (hours) => new Date(Date.now() + hours * HOUR).toISOString();

/** A function that sends a list to a mutation, and gives its counts as [stored, duplicates, erased]. */
function sender(mutation, list, type, more = "") {
  const query = `mutation ($rows: [${type}!]!) { report: ${mutation}(${list}: $rows ${more}) { stored duplicates erased } }`;
  return async (...rows) => Object.values((await service.data(query, { rows })).report);
}

const record = sender("recordEvents", "events", "EventInput");
const upsertUsers = sender("upsertUsers", "users", "UserInput");
const describe = sender("upsertTracks", "tracks", "TrackInput");
const assign = sender("recordAssignments", "assignments", "AssignmentInput");
const survey = sender("recordSurveys", "responses", "SurveyInput");

const event = (userId, timestamp = PAST, trackId = "t", context = null) => ({
  userId,
  trackId,
  timestamp,
  msPlayed: 40_000,
  context,
});
const erase = async (id) =>
  (await service.data("mutation ($id: ID!) { eraseUser(id: $id) }", { id })).eraseUser;
const user = async (id) => (await service.data("query ($id: ID!) { user(id: $id) { age } }", { id })).user;
const tracks = async (...ids) =>
  (
    await service.data("query ($ids: [ID!]) { tracks(filter: { ids: $ids }) { nodes { id } } }", { ids })
  ).tracks.nodes.map(({ id }) => id);
const contexts = (id) =>
  service.store.read((reader) => reader.rows("select id from contexts where id = $1", [id]));

test("a retried batch stores the others' events, and creates nothing for the erased user", async () => {
  const batch = [event("ada", PAST, "ada's demo", "ada's mix"), event("ada"), event("other")];
  await record(...batch);
  expect(await erase("ada")).toBe(true);
  expect(await record(...batch, event("other", PAST, "new"))).toEqual([1, 1, 2]);
  expect([await user("ada"), await tracks("ada's demo", "new", "t"), await contexts("ada's mix")]).toEqual([
    null,
    ["new", "t"],
    [],
  ]);
});

test("undated rows are left out until a later event starts a new user, and the past for good", async () => {
  await record(event("bea"));
  await erase("bea");
  expect(await upsertUsers({ id: "bea", age: 30 }, { id: "bea's friend" })).toEqual([1, 0, 1]);
  expect(await user("bea")).toBeNull();

  expect(await record(event("bea"), event("bea", inHours(1)))).toEqual([1, 0, 1]);
  expect(await upsertUsers({ id: "bea", age: 31 })).toEqual([1, 0, 0]);
  expect(await user("bea")).toEqual({ age: 31 });
  expect(await record(event("bea"))).toEqual([0, 0, 1]);
});

test("assignments and survey responses go by their own dates, and start no new user's undated rows", async () => {
  const assignment = (assignedAt) => ({ experiment: "e", userId: "cal", variant: "a", assignedAt });
  const responses = [PAST, inHours(0)].map((time) => ({ userId: "cal", week: time.slice(0, 10), score: 4 }));
  await assign(assignment(PAST));
  await survey(...responses);
  await erase("cal");
  expect([await assign(assignment(PAST)), await survey(...responses), await user("cal")]).toEqual([
    [0, 0, 1],
    [0, 0, 2],
    null,
  ]);
  expect(await assign(assignment(inHours(1)))).toEqual([1, 0, 0]);
  expect(await upsertUsers({ id: "cal", age: 30 })).toEqual([0, 0, 1]);
});

test("rows that a fast clock dated after the erasure stay out", async () => {
  const ahead = event("dee", inHours(12));
  const assignment = { experiment: "e", userId: "eve", variant: "a", assignedAt: inHours(12) };
  await record(ahead);
  await assign(assignment);
  for (const id of ["dee", "eve", "dee"]) await erase(id);
  expect([await record(ahead), await assign(assignment)]).toEqual([
    [0, 0, 1],
    [0, 0, 1],
  ]);
  expect(await record(event("dee", inHours(13)))).toEqual([1, 0, 0]);
});

test("an id can be erased before its data arrives, and again after it has come back", async () => {
  expect(await erase("fay")).toBe(false);
  expect(await record(event("fay"))).toEqual([0, 0, 1]);
  const later = event("fay", inHours(1));
  await record(later);
  expect(await erase("fay")).toBe(true);
  expect([await record(later), await upsertUsers({ id: "fay" })]).toEqual([
    [0, 0, 1],
    [0, 0, 1],
  ]);
});

test("an erased visitor's answers are left out, and do not refuse the others'", async () => {
  await fillHall(service);
  await service.data(CREATE, { input: { name: "gala", audience: { ids: ["ann", "bo"] }, program: SONGS } });
  await erase("ann");
  const rate = sender("recordRatings", "ratings", "RatingInput", `concert: "gala"`);
  const choose = sender("recordChoices", "choices", "ChoiceInput", `concert: "gala"`);
  const ofBoth = (answer) => ["ann", "bo"].map((userId) => ({ userId, ...answer }));
  expect(await rate(...ofBoth({ trackId: "a", liking: 4 }))).toEqual([1, 0, 1]);
  await record(event("ann", inHours(1)));
  expect(await choose(...ofBoth({ pair: 1, choice: "FIRST_MUCH_MORE" }))).toEqual([1, 0, 1]);
});

test("a track goes with the last user whose rows name it, unless it was described", async () => {
  const ids = ["after", "before", "own", "saved", "shared"];
  await describe({ id: "before", title: "Before" });
  await record(
    ...ids.map((id) => event("gus", PAST, id, "gus and hal")),
    event("hal", PAST, "shared", "gus and hal"),
  );
  await record({ userId: "hal", trackId: "saved", timestamp: PAST, kind: "SAVE" });
  expect(await describe({ id: "after" })).toEqual([0, 1, 0]);
  await erase("gus");
  expect(await tracks(...ids)).toEqual(["after", "before", "saved", "shared"]);
  expect(await contexts("gus and hal")).toHaveLength(1);
  await erase("hal");
  expect([await tracks(...ids), await contexts("gus and hal")]).toEqual([["after", "before"], []]);
});

/** Runs `second` while the write `first` is done but not committed. Gives what `second` does. */
async function during(first, second) {
  let result;
  await service.store.write(async (writer) => {
    await first(writer);
    result = second();
    await sleep(200);
  });
  return result;
}

test("a write that races with an erasure is erased, whichever begins first", async () => {
  const write = (writer) => addEvents(writer, EventBatch.of([play("ida", "t", MONDAY)]));
  expect(await during(write, () => erase("ida"))).toBe(true);
  expect(
    await during(
      (writer) => eraseUser(writer, "jon"),
      () => record(event("jon")),
    ),
  ).toEqual([0, 0, 1]);
  expect([await user("ida"), await user("jon")]).toEqual([null, null]);
});

test("a track that another writer takes up during an erasure is there afterwards", async () => {
  await record(event("kim", PAST, "k", "k"), event("lou", PAST, "l"), event("max", PAST, "m", "m"));
  await during(
    (writer) => addEvents(writer, EventBatch.of([play("ned", "k", MONDAY, { context: "k" })])),
    () => erase("kim"),
  );
  await during(
    (writer) => upsertTracks(writer, [{ id: "l" }]),
    () => erase("lou"),
  );
  await during(
    (writer) => eraseUser(writer, "max"),
    () => record(event("ned", PAST, "m", "m")),
  );
  expect(await tracks("k", "l", "m")).toEqual(["k", "l", "m"]);
  expect(
    await service.data(
      `{ user(id: "ned") { k: plays(track: "k") { context } m: plays(track: "m") { context } } }`,
    ),
  ).toEqual({
    user: { k: [{ context: "k" }], m: [{ context: "m" }] },
  });
});
