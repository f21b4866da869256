import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { exportStore } from "../../src/export/export-store.js";
import { EventBatch } from "../../src/store/events/event-batch.js";
import { fingerprintOf } from "../../src/store/events/sources/fingerprint.js";
import { HOUR, MONDAY, play } from "../support/rows.js";
import { useImporter } from "./importer.js";

const importer = useImporter();
const { service } = importer;

const STAYS = "stays, as another import or a live write holds it";

/** Play number n lasts n seconds, which tells it from the others. */
const numbered = (n) => play(`user${n % 2}`, `track${n % 3}`, MONDAY + n * HOUR, { msPlayed: 1000 * n });
const fileOf = (numbers) =>
  ["user_id,track_id,timestamp,ms_played"]
    .concat(numbers.map(numbered).map((row) => [row.userId, row.trackId, row.timestamp, row.msPlayed].join()))
    .join("\n");
const load = (numbers) => importer.import(fileOf(numbers));
const undo = (numbers) => importer.import(fileOf(numbers), { remove: true });
const held = async () => (await importer.events()).map((event) => event.split("|")[4] / 1000);
const total = async () => (await service.data("{ overview { events } }")).overview.events;

test("a removal leaves what an earlier file, a later file or a live write also holds", async () => {
  await load([1]);
  expect(await load([1, 2, 3, 4])).toMatchObject({ stored: 3, present: 1 });
  await load([2, 5]);
  await service.addEvents([numbered(3)]);
  expect(await total()).toBe(5);
  expect(await undo([1, 2, 3, 4])).toMatchObject({ stored: 1, present: 0, leftOut: { [STAYS]: 3 } });
  expect([await held(), await total()]).toEqual([[1, 2, 3, 5], 4]);
});

test("an event that several sources hold is one play of its history, on any page", async () => {
  for (const numbers of [[6, 12], [6, 12, 18], [6]]) await load(numbers);
  const { user } = await service.data(
    `{ user(id: "user0") { two: plays(track: "track0", first: 2) { msPlayed } all: plays(track: "track0") { exposure } } }`,
  );
  expect(user).toEqual({
    two: [{ msPlayed: 6000 }, { msPlayed: 12_000 }],
    all: [{ exposure: 1 }, { exposure: 2 }, { exposure: 3 }],
  });
});

test("a file imported twice, in any order of rows, is stored once and undone by one removal", async () => {
  await load([1, 2, 3]);
  expect(await load([3, 1, 2])).toMatchObject({ stored: 0, present: 3 });
  expect(await importer.rows("select count(*) from events")).toEqual([{ count: 3 }]);
  expect(await undo([2, 3, 1])).toMatchObject({ stored: 3, notes: [] });
  expect([await held(), await importer.rows("table sources")]).toEqual([[], []]);
});

test("removing a file that was never imported is refused, and takes nothing out", async () => {
  await load([1, 2, 3]);
  await expect(undo([1, 2])).rejects.toThrow(/the store has no import of this file.*With --force/);
  expect(await held()).toEqual([1, 2, 3]);
});

test("the same removal again is no error", async () => {
  const path = importer.write("plays.csv", fileOf([1, 2]));
  const runs = [];
  for (const remove of [false, true, true]) runs.push(...(await importer.importPath(path, { remove })));
  expect(runs.map(({ parts, problems }) => [parts[0].stored, problems])).toEqual([
    [2, []],
    [2, []],
    [0, []],
  ]);
});

test("a forced removal takes the events out of every file and live write", async () => {
  await load([1, 2, 3]);
  await load([2, 4]);
  await service.addEvents([numbered(2), numbered(5)]);
  expect(await importer.import(fileOf([2, 5, 6]), { remove: true, force: true })).toMatchObject({
    stored: 2,
    present: 1,
  });
  expect([await held(), await total()]).toEqual([[1, 3, 4], 3]);
  await undo([2, 4]);
  await undo([1, 2, 3]);
  expect([await held(), await importer.rows("table sources")]).toEqual([[], []]);
});

test("a file is undone after one of its users was erased, and forgotten after all were", async () => {
  await load([1, 2, 3, 4]);
  await load([2]);
  await load([1, 3]);
  await service.data('mutation { eraseUser(id: "user1") }');
  expect(await importer.rows("select row_count from sources order by key")).toEqual([
    { row_count: 2 },
    { row_count: 1 },
  ]);
  expect(await undo([1, 2, 3, 4])).toMatchObject({ stored: 1, present: 2, leftOut: { [STAYS]: 1 } });
  expect(await held()).toEqual([2]);
});

test("any imports, live writes and removals leave exactly the events that a remaining source holds", async () => {
  const someNumbers = fc.uniqueArray(fc.integer({ min: 1, max: 8 }), { minLength: 1, maxLength: 5 });
  const step = fc.tuple(fc.constantFrom("import", "import", "remove", "remove", "live"), fc.nat(2));
  const files = fc.array(someNumbers, { minLength: 3, maxLength: 3 });
  const property = fc.asyncProperty(files, fc.array(step, { minLength: 4 }), async (files, steps) => {
    await importer.empty();
    const sources = new Map();
    for (const [action, which] of steps) {
      const numbers = files[which];
      const name = numbers.toSorted().join();
      const before = await total();
      let change = 0;
      if (action === "live") {
        change = (await service.addEvents([numbered(numbers[0])])).stored;
        sources.set(`live ${numbers[0]}`, [numbers[0]]);
      } else if (action === "import") {
        change = (await load(numbers)).stored;
        sources.set(name, numbers);
      } else if (sources.delete(name)) {
        change = -(await undo(numbers)).stored;
      } else {
        await importer.problems(fileOf(numbers), { remove: true });
      }
      const expected = [...new Set([...sources.values()].flat())].sort();
      expect([await held(), await total(), before + change]).toEqual([
        expected,
        expected.length,
        expected.length,
      ]);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

describe("an export", () => {
  async function exported() {
    await load([1, 2, 3]);
    await load([2, 4]);
    await service.addEvents([numbered(3)]);
    const folder = join(importer.folder, "backup");
    const { name, rows } = (await exportStore(service.store, folder)).find(({ name }) =>
      name.includes("events"),
    );
    await importer.empty();
    return { folder, events: join(folder, name), rows };
  }

  test("has each event once, and its imports can be undone where it is restored", async () => {
    const { folder, rows } = await exported();
    expect(rows).toBe(4);
    await importer.importPath(folder);
    expect(await undo([1, 2, 3])).toMatchObject({ stored: 1, leftOut: { [STAYS]: 2 } });
    expect(await held()).toEqual([2, 3, 4]);
  });

  test("can itself be undone only if it was imported as plain events", async () => {
    const { events } = await exported();
    await importer.importPath(events, { kind: "events" });
    const [{ problems }] = await importer.importPath(events, { remove: true });
    expect(problems).toEqual([expect.stringContaining("--kind events")]);
    await importer.importPath(events, { kind: "events", remove: true });
    expect(await held()).toEqual([]);
  });
});

describe("a fingerprint", () => {
  const of = (...rows) => fingerprintOf(EventBatch.of(rows));
  const row = play("ann", "song", 1_700_000_000_000, { msPlayed: 5, listened: null, context: "radio" });

  test("differs with any field of an event, and when two events swap a field", () => {
    const changes = [
      ...[{}, { userId: "bo" }, { trackId: "tune" }, { context: null }, { name: "save" }, { msPlayed: 6 }],
      ...[{ listened: false }, { timestamp: row.timestamp + 1 }, { timestamp: row.timestamp + 2 ** 32 }],
      ...[
        { name: "buy" },
        { name: "sell" },
        { trackId: null },
        { value: 0 },
        { value: 1 },
        { id: "1" },
        { id: "2" },
      ],
      ...[{ os: "a" }, { os: "b" }, { plan: "a" }, { os: "a", plan: "a" }].map((properties) => ({
        properties,
      })),
    ];
    expect(new Set(changes.map((change) => of({ ...row, ...change }))).size).toBe(changes.length);
    expect(of(row, { ...row, userId: "bo", msPlayed: 6 })).not.toBe(
      of({ ...row, userId: "bo" }, { ...row, msPlayed: 6 }),
    );
  });

  // Worked out in Python, with hashlib. Stores keep fingerprints, so this value must never change.
  test("is the same in every version", () => {
    expect(of(row)).toBe("8e4f004a4eb3aa79cf1c216abb0040e4");
  });
});
