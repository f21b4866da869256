import { join } from "node:path";
import { describe, expect, jest, test } from "@jest/globals";
import fc from "fast-check";
import { exportStore } from "../../src/export/export-store.js";
import { LIMITS } from "../../src/store/catalog/keyed-tables.js";
import { upsertUsers } from "../../src/store/catalog/upsert-catalog.js";
import { eraseUser } from "../../src/store/erasure/erase-user.js";
import { KNOWN_NAMES } from "../../src/store/events/event-name.js";
import { readSlices, readUserRange } from "../../src/store/events/read-log.js";
import { recordEvents } from "../../src/store/events/record-events.js";
import { unpackEvents } from "../../src/store/events/unpack-events.js";
import { useImporter } from "../import/importer.js";
import { CITUS_WORKERS } from "../support/database.js";
import { range } from "../support/range.js";
import { HOUR, MONDAY, play } from "../support/rows.js";
import { storedEvents } from "../support/stored-events.js";
import { tablesHolding } from "../support/tables-holding.js";

const importer = useImporter();
const { service } = importer;

const event = (name, more = {}) => ({ ...play("ann", null, MONDAY), name, msPlayed: null, ...more });
const fileOf = (events) =>
  events
    .map(({ userId, trackId, timestamp, name, msPlayed, context, value, id, properties }) => ({
      ...{ user_id: userId, track_id: trackId, timestamp, event: name, ms_played: msPlayed },
      ...{ context, value: value ?? null, event_id: id ?? null, properties },
    }))
    .map((line) => JSON.stringify(line))
    .join("\n");
const load = (events, options = {}) => importer.import(fileOf(events), options, "events.jsonl");
const undo = (events) => load(events, { remove: true });
const erase = (id) => service.store.write((writer) => eraseUser(writer, id));

/** The ids and values that the store has, but for the known event names. */
const namedThings = () =>
  importer.rows(
    `select id from users union all select id from tracks union all select id from contexts
     union all select id from event_names where key >= ${KNOWN_NAMES.length}
     union all select id from property_names union all select value from property_values`,
  );

let exportCount = 0;
async function exported() {
  const folder = join(importer.folder, `export-${++exportCount}`);
  await exportStore(service.store, folder);
  return folder;
}

/** All that the engine is told of an event, as text. */
const describeEvent = ({ userId, trackId, timestamp, name, msPlayed, context, value, properties }) =>
  JSON.stringify([
    userId,
    timestamp,
    trackId,
    name,
    msPlayed,
    context,
    value ?? null,
    Object.entries(properties ?? {}).sort(),
  ]);

/** What `unpackEvents` gives, after a trip to a worker thread. It checks the order too. */
async function unpacked(reader, packed) {
  const ids = async (table) =>
    new Map((await reader.rows(`select key, id from ${table}`)).map(Object.values));
  const [users, tracks, names, contexts, propertyNames] = await Promise.all(
    ["users", "tracks", "event_names", "contexts", "property_names"].map(ids),
  );
  const values = new Map(
    (await reader.rows("table property_values")).map((row) => [
      row.key,
      [propertyNames.get(row.name_key), row.value],
    ]),
  );
  const events = [];
  unpackEvents(structuredClone(packed), (user, columns) => {
    const order = range(columns.length).map((at) => 2 * columns.at[at] + columns.isListen[at]);
    expect(order).toEqual(order.toSorted((a, b) => a - b));
    for (const at of range(columns.length)) {
      const text = describeEvent({
        userId: users.get(user),
        trackId: tracks.get(columns.track[at]) ?? null,
        timestamp: columns.at[at],
        name: names.get(columns.name[at]),
        msPlayed: columns.msPlayed[at] < 0 ? null : columns.msPlayed[at],
        context: contexts.get(columns.context[at]) ?? null,
        value: Number.isNaN(columns.value[at]) ? null : columns.value[at],
        properties: Object.fromEntries(
          columns.propertySets[columns.properties[at]].map(({ value }) => values.get(value)),
        ),
      });
      events.push({ user, at: columns.at[at], text });
    }
  });
  return events;
}

const textsOf = (events) => events.map(({ text }) => text).sort();
const readAll = (reader) =>
  readUserRange(reader, { first: 0, last: 2 ** 31 - 1 }).then((packed) => unpacked(reader, packed));
const wholeLog = async () => textsOf(await service.store.read(readAll));

/** A copy of the log that reads only what each write says it changed, as the engine does. */
class Follower {
  events = [];
  version = Infinity;

  catchUp() {
    return service.store.read(async (reader) => {
      const changes = await reader.rows("select * from changes where version > $1::float8", [this.version]);
      this.version = (await reader.row<any>("select version from store")).version;
      const byUser = new Map();
      for (const { user_keys, first_at, last_at } of changes as any[]) {
        user_keys.forEach((user, at) => {
          const { from = Infinity, to = -Infinity } = byUser.get(user) ?? {};
          byUser.set(user, { user, from: Math.min(from, first_at[at]), to: Math.max(to, last_at[at]) });
        });
      }
      const { slices, events } = await readSlices(
        reader,
        [...byUser.values()].sort((a, b) => a.user - b.user),
      );
      this.events = this.events
        .filter(
          ({ user, at }) =>
            !slices.some((slice) => slice.user === user && slice.from <= at && at <= slice.to),
        )
        .concat(await unpacked(reader, events));
      return textsOf(this.events);
    });
  }
}

/** The log of docs/removing.md, naively: all that was said and not taken back, folded in order. */
function fold(said) {
  const events = new Map();
  for (const { row } of said) {
    const key = row.id ? `${row.userId} ${row.id}` : describeEvent({ ...row, properties: {} });
    events.set(
      key,
      row.id ? row : { ...row, properties: { ...events.get(key)?.properties, ...row.properties } },
    );
  }
  return new Map([...events].map(([key, row]) => [key, describeEvent(row)]));
}

const maybe = (...values) => fc.constantFrom(null, ...values);
const anyEvent = fc
  .record({
    userId: fc.constantFrom("ann", "ann", "bo"),
    timestamp: fc.constantFrom(MONDAY, MONDAY, MONDAY + 1, MONDAY + HOUR),
    what: fc.constantFrom(
      { name: "play", trackId: "x", msPlayed: 40_000, context: null, value: null },
      { name: "play", trackId: "x", msPlayed: 5, context: "radio", value: null },
      { name: "purchase", trackId: null, msPlayed: null, context: null, value: 0.1 + 0.2 },
      { name: "purchase", trackId: null, msPlayed: null, context: null, value: 0 },
    ),
    id: maybe(null, "1", "é"),
    properties: fc.dictionary(fc.constantFrom("os", "Plan.b"), fc.constantFrom("a", "7:b"), {
      noNullPrototype: true,
    }),
  })
  .map(({ what, ...rest }) => ({ ...rest, ...what, listened: null }));

test("any live writes, files, removals and restores give the naive log, to a fresh reader and to one that follows", async () => {
  const events = fc.array(anyEvent, { minLength: 1, maxLength: 6 });
  const contentOf = (rows) =>
    rows
      .map((row) => describeEvent(row) + row.id)
      .sort()
      .join();
  const files = fc.uniqueArray(events, { minLength: 3, maxLength: 3, selector: contentOf });
  const step = fc.tuple(
    fc.constantFrom("live", "live", "import", "import", "remove", "restore"),
    fc.nat(2),
    events,
  );
  const property = fc.asyncProperty(
    files,
    fc.array(step, { minLength: 8, maxLength: 14 }),
    async (files, steps) => {
      await importer.empty();
      const follower = new Follower();
      await follower.catchUp();
      let said = [];
      for (const [action, file, rows] of steps) {
        const before = fold(said);
        const isImported = said.some(({ source }) => source === file);
        let stored = 0;
        if (action === "live") {
          const report = await service.addEvents(rows);
          expect(report.stored + report.duplicates).toBe(rows.length);
          stored = report.stored;
          said.push(...rows.map((row) => ({ source: "live", row })));
        } else if (action === "import") {
          ({ stored } = await load(files[file]));
          if (!isImported) said.push(...files[file].map((row) => ({ source: file, row })));
        } else if (action === "remove" && isImported) {
          ({ stored } = await undo(files[file]));
          said = said.filter(({ source }) => source !== file);
        } else if (action === "restore" && said.length > 0) {
          const folder = await exported();
          await importer.empty();
          for (const time of ["first", "second"]) {
            const reports = await importer.importPath(folder);
            expect(reports.flatMap(({ problems }) => problems)).toEqual([]);
            const { stored, read } = reports
              .flatMap(({ parts }) => parts)
              .find(({ kind }) => kind === "exported-events");
            expect([stored, read]).toEqual([time === "first" ? before.size : 0, before.size]);
          }
        }
        const after = fold(said);
        const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
          (key) => before.get(key) !== after.get(key),
        );
        const expected = [...after.values()].sort();
        expect([await wholeLog(), await follower.catchUp(), stored]).toEqual([
          expected,
          expected,
          changed.length,
        ]);
      }
      for (const id of ["ann", "bo"]) await erase(id);
      expect(await namedThings()).toEqual([]);
    },
  );
  await fc.assert(property, { seed: Number(process.env.WRITES_SEED ?? 1), numRuns: 20 });
}, 300_000);

test("removing a file of corrections brings back what it corrected, and importing the original again does not", async () => {
  const original = [event("purchase", { id: "1", value: 10 })];
  const corrections = [20, 30].map((value) =>
    event("purchase", { id: "1", value, timestamp: MONDAY + value }),
  );
  const values = async () => (await storedEvents(service.store)).map(({ value }) => value);
  await load(original);
  expect(await load(corrections)).toMatchObject({ stored: 1, present: 1 });
  expect(await load(original)).toMatchObject({ stored: 0, present: 1 });
  expect(await values()).toEqual([30]);
  expect(await undo(corrections)).toMatchObject({ stored: 1 });
  expect(await values()).toEqual([10]);
});

test.each([
  ["a property", null],
  ["an event with an id", "1"],
])("the newest export wins where %s returns to an earlier value", async (_, id) => {
  const folders = [];
  for (const plan of ["a", "b", "a", "c"]) {
    await service.addEvents([event("view", { id, properties: { plan } })]);
    folders.push(await exported());
  }
  await importer.empty();
  const plans = [];
  for (const at of [0, 1, 0, 2, 1, 3, 2]) {
    await importer.importPath(folders[at]);
    plans.push(...(await storedEvents(service.store)).map(({ properties }) => properties.plan));
  }
  expect(plans).toEqual(["a", "b", "b", "a", "a", "c", "c"]);
});

// A capital imports a file with that value, a small letter writes it live, "-" removes the file, and "|" exports.
describe.each([
  ["a property", null],
  ["an event with an id", "1"],
])("exports imported in any order give the latest live write of %s", (_, id) => {
  test.each([
    ["A b | - c |", [1, 0, 0, 1], "cccc"],
    ["A | - b |", [1, 0, 1], "bbb"],
    ["A b c | - b |", [1, 0], "bb"],
    ["a B | c - |", [0, 1, 0], "bcc"],
    ["a B | a - |", [0, 1, 0], "baa"],
    ["a B | a - |", [1, 0], "aa"],
    ["A b | - c | b |", [1, 0, 2, 1], "ccbb"],
    ["A b c | - | d |", [1, 0, 2, 0], "ccdd"],
  ])("after %s", async (steps, order, expected) => {
    const view = (plan) => [event("view", { id, properties: { plan: plan.toLowerCase() } })];
    const folders = [];
    for (const step of steps.split(" ")) {
      if (step === "|") folders.push(await exported());
      else if (step === "-") await undo(view(/[A-Z]/.exec(steps)[0]));
      else await (step < "a" ? load(view(step)) : service.addEvents(view(step)));
    }
    await importer.empty();
    let plans = "";
    for (const at of order) {
      await importer.importPath(folders[at]);
      plans += (await storedEvents(service.store)).map(({ properties }) => properties.plan).join();
    }
    expect(plans).toBe(expected);
    await erase("ann");
    expect(await namedThings()).toEqual([]);
  });
});

test("an export that has an earlier file of an event adds only that file's version", async () => {
  const view = (plan) => [event("view", { properties: { plan } })];
  for (const plan of ["a", "b"]) await load(view(plan));
  const folder = await exported();
  await importer.empty();
  await load(view("b"));
  await importer.importPath(folder);
  expect(await storedEvents(service.store)).toMatchObject([{ properties: { plan: "b" } }]);
  const entries = await service.store.read((reader) => reader.rows("select from events"));
  expect(entries).toHaveLength(2);
});

test("a file's rows in another order are the same file, and correct nothing", async () => {
  const rows = [10, 20].map((value) => event("purchase", { id: "1", value }));
  await load(rows);
  expect(await load(rows.toReversed())).toMatchObject({ stored: 0, present: 2 });
  expect(await storedEvents(service.store)).toMatchObject([{ value: 20 }]);
});

test("a slice that holds only a replaced version is widened to its user", async () => {
  for (const timestamp of [MONDAY, MONDAY + HOUR])
    await service.addEvents([event("view", { id: "1", timestamp })]);
  await service.store.read(async (reader) => {
    const { key: user } = await reader.row<any>("select key from users");
    const { slices, events } = await readSlices(reader, [{ user, from: MONDAY, to: MONDAY }]);
    expect(slices).toEqual([{ user, from: -Infinity, to: Infinity }]);
    expect(await unpacked(reader, events)).toMatchObject([{ at: MONDAY + HOUR }]);
  });
});

test("a follower sees a scrobble give way to a live play at another time", async () => {
  const follower = new Follower();
  await follower.catchUp();
  await importer.import(`uts,artist,track\n${MONDAY / 1000},Band,Song`);
  await follower.catchUp();
  const fuller = play("me", "Band - Song", MONDAY + 5000);
  await service.addEvents([fuller]);
  expect(await follower.catchUp()).toEqual([describeEvent(fuller)]);
});

test("only the users who have a scrobble are read whole, and only for as long as they do", async () => {
  const scrobbles = `uts,artist,track\n${MONDAY / 1000 + 1},Band,Song`;
  const widened = () =>
    service.store.read(async (reader) => {
      const users = await reader.rows<any>("select key, id from users order by key");
      const { slices } = await readSlices(
        reader,
        users.flatMap(({ key }) => [0, HOUR].map((at) => ({ user: key, from: at, to: at }))),
      );
      return slices
        .filter(({ to }) => to === Infinity)
        .map(({ user }) => users.find(({ key }) => key === user).id);
    });
  await service.addEvents([play("ann", "x", MONDAY)]);
  for (const user of ["bo", "cy"]) await importer.import(scrobbles, { user });
  await load([play("ann", "x", MONDAY + HOUR)]);
  expect(await importer.rows("select first_at from changes order by version desc limit 1")).toEqual([
    { first_at: [MONDAY + HOUR] },
  ]);
  expect(await widened()).toEqual(["bo", "cy"]);
  await importer.import(scrobbles, { user: "bo", remove: true });
  expect(await widened()).toEqual(["cy"]);
});

test("of writers that send the same events at once, one stores each", async () => {
  const events = range(60).map((n) =>
    event(`name ${n % 7}`, {
      userId: `user ${n % 5}`,
      timestamp: MONDAY + (n % 4),
      value: n,
      id: n % 2 ? `${n}` : null,
      properties: { [`property ${n % 3}`]: `${n}` },
    }),
  );
  const reports = await Promise.all(
    range(8).map((writer) => service.addEvents(events.slice(4 * writer, 4 * writer + 32))),
  );
  expect(reports.reduce((sum, { stored }) => sum + stored, 0)).toBe(60);
  expect(await wholeLog()).toEqual(events.map(describeEvent).sort());
  expect(await importer.rows("select count(*) from events")).toEqual([{ count: 60 }]);
});

describe("batches that arrive together", () => {
  const views = (userId, ...values) => values.map((value) => event("view", { userId, value }));
  const together = (...batches) =>
    Promise.all(
      batches.map((rows) => recordEvents(service.store, rows).then(Object.values, ({ code }) => code)),
    );
  const writes = async () => (await importer.rows("select from changes")).length;

  test("share a transaction", async () => {
    const before = await writes();
    expect(await together(views("a", 1), views("b", 1, 2), views("c", 1, 2, 3))).toEqual([
      [1, 0, 0],
      [2, 0, 0],
      [3, 0, 0],
    ]);
    expect((await writes()) - before).toBe(CITUS_WORKERS.length > 0 ? 4 : 2);
  });

  test("each get their own report or refusal", async () => {
    await erase("gone");
    await service.addEvents(views("b", 1));
    expect(await together(views("a", 1), views("b", 1, 2), views("gone", 1))).toEqual([
      [1, 0, 0],
      [1, 1, 0],
      [0, 0, 1],
    ]);
    const tooMany = range(996).map((n) => event(`name ${n}`));
    expect(await together(views("c", 1), tooMany, views("d", 1))).toEqual([
      [1, 0, 0],
      "BAD_USER_INPUT",
      [1, 0, 0],
    ]);
    expect(await wholeLog()).toHaveLength(5);
  });

  test("do not wait with one that needs a locked row", async () => {
    let blocked;
    await service.store.write(async (writer) => {
      await upsertUsers(writer, [{ id: "held" }]);
      const [first, second, third] = ["a", "held", "b"].map((id) =>
        recordEvents(service.store, views(id, 1)),
      );
      blocked = second;
      await Promise.all([first, third]);
    });
    expect(await blocked).toMatchObject({ stored: 1 });
  });
});

test("a batch that is too large for memory keeps its rows' order", async () => {
  const rows = range(150_000).map((n) =>
    event("view", {
      userId: `u${n % 50}`,
      id: `an id of some length ${n % 30_000}`,
      value: n,
      timestamp: MONDAY + n,
    }),
  );
  expect(await service.addEvents(rows)).toEqual({ stored: 30_000, duplicates: 120_000, erased: 0 });
  expect(await wholeLog()).toEqual(rows.slice(120_000).map(describeEvent).sort());
});

describe("names, contexts and values", () => {
  const shared = event("view", { userId: "bo", context: "home", properties: { os: "ios" } });
  const own = event("secret name", {
    context: "secret place",
    id: "secret id",
    properties: { os: "secret os", "secret key": "1" },
  });
  const traces = () => tablesHolding(service.database.url, "secret ");

  test("that only an erased user had go, with the times of their writes", async () => {
    await service.addEvents([shared, { ...shared, userId: "ann", timestamp: MONDAY + 12_345 }, own]);
    await service.addEvents([{ ...shared, userId: "ann", id: "secret id" }]);
    expect(await traces()).toEqual([
      "contexts",
      "event_names",
      "events",
      "property_names",
      "property_values",
    ]);
    await erase("ann");
    expect([await traces(), await wholeLog()]).toEqual([[], [describeEvent(shared)]]);
    expect(await tablesHolding(service.database.url, `${MONDAY + 12_345}`)).toEqual([]);
  });

  test.each([
    ["batch", (rows) => service.addEvents(rows)],
    ["file", load],
  ])("that a later row of the same %s replaced go with their user", async (_, write) => {
    const corrected = event("view", { id: own.id });
    const withOs = (os) => event("view", { timestamp: MONDAY + HOUR, properties: { os } });
    await write([corrected, withOs("ios")]);
    await write([{ ...own, trackId: "secret track" }, corrected, withOs("secret too"), withOs("ios")]);
    expect(await wholeLog()).toEqual([corrected, withOs("ios")].map(describeEvent).sort());
    await erase("ann");
    expect(await namedThings()).toEqual([]);
  });

  test("that only a removed file had go", async () => {
    await service.addEvents([shared]);
    await load([shared, own]);
    await undo([shared, own]);
    expect([await traces(), await wholeLog()]).toEqual([[], [describeEvent(shared)]]);
  });

  test.each([
    ["1,000 event names", 995, (n) => event(`name ${n}`)],
    [
      "100 property names",
      100,
      (n) => event("save", { trackId: "x", value: n, properties: { [`name ${n}`]: "1" } }),
    ],
  ])(
    "are refused beyond %s, in a batch, a store or a file, and an erasure makes room",
    async (limit, room, numbered) => {
      const refusal = `more than ${limit}, the most that a store takes; one of the new ones is "name ${room}"`;
      await expect(service.addEvents(range(room + 1).map(numbered))).rejects.toThrow(refusal);
      await service.addEvents(range(room).map(numbered));
      const oneMore = [{ ...numbered(room), userId: "bo" }];
      await expect(service.addEvents(oneMore)).rejects.toThrow(refusal);
      await expect(load(oneMore)).rejects.toThrow(refusal);
      expect(await importer.users()).toHaveLength(1);
      await erase("ann");
      expect(await load(oneMore)).toMatchObject({ stored: 1 });
    },
  );

  test("are refused beyond the limit on distinct values, which is over all properties", async () => {
    const limit = jest.replaceProperty(LIMITS.property_values, "most", 4);
    const views = (name, ...values) =>
      values.map((value) => event("view", { id: name + value, properties: { [name]: value } }));
    const refusal =
      "more than 4 distinct values of properties, the most that a store takes; one of the new ones is";
    try {
      await expect(service.addEvents(views("os", ..."abcde"))).rejects.toThrow(`${refusal} "e"`);
      await service.addEvents([...views("os", "a", "b"), ...views("plan", "a")]);
      await expect(service.addEvents(views("plan", "x", "y"))).rejects.toThrow(`${refusal} "x"`);
      await expect(load(views("plan", "x", "y"))).rejects.toThrow(`${refusal} "x"`);
      expect(await load(views("plan", "a", "b"))).toMatchObject({ stored: 1 });
      expect(await importer.rows("select count(*) from property_values")).toEqual([{ count: 4 }]);
    } finally {
      limit.restore();
    }
  });
});
