import { setTimeout as sleep } from "node:timers/promises";
import { expect, jest, test } from "@jest/globals";
import { upsertUsers } from "../../src/store/catalog/upsert-catalog.js";
import { ImportWriter, SILENCE_LIMITS } from "../../src/store/db/importing/import-writer.js";
import { LOCKS } from "../../src/store/db/locks.js";
import { eraseUser } from "../../src/store/erasure/erase-user.js";
import { addBatch } from "../../src/store/events/add-batch.js";
import { RESTORE } from "../../src/store/events/edits.js";
import { EventBatch } from "../../src/store/events/event-batch.js";
import { stageSource } from "../../src/store/events/sources/add-source.js";
import { useImporter } from "../import/importer.js";
import { zip } from "../import/zip.js";
import { start } from "../support/command.js";
import { range } from "../support/range.js";
import { MONDAY, play } from "../support/rows.js";
import { storedEvents } from "../support/stored-events.js";
import { tablesHolding } from "../support/tables-holding.js";

const importer = useImporter();
const { service } = importer;

const erase = (id) => service.store.write((writer) => eraseUser(writer, id));
const held = async () =>
  (await storedEvents(service.store)).map(({ userId, trackId }) => `${userId} ${trackId}`).sort();

const UNDER_WAY = `select from pg_locks where classid = ${LOCKS.importing} and database = (select oid from pg_database where datname = current_database())`;
const isImporting = async () => (await importer.rows(UNDER_WAY)).length > 0;

const addFile = (writer, batch) => stageSource(writer, { kind: "exact", batch }).then((finish) => finish());

/** Imports events, and runs `meanwhile` once they are staged. Gives the report, and how often the import began. */
async function importWith(events, meanwhile, add = addFile) {
  let attempts = 0;
  const { counts, erased } = await service.store.import((writer) => {
    const endStaging = writer.holdOffErasure.bind(writer);
    if (++attempts === 1) {
      writer.holdOffErasure = async () => {
        if (writer.isStaging) await meanwhile();
        return endStaging();
      };
    }
    return add(writer, EventBatch.of(events));
  });
  return { stored: counts.changed, erased, attempts };
}

test("live writes create the ids that a file is about to, and both end with the same keys", async () => {
  const details = { name: "view", msPlayed: null, context: "home", properties: { os: "ios" } };
  const file = ["ann", "bo", "cy"].map((id) => play(id, `${id}'s`, MONDAY, details));
  const report = await importWith(file, async () => {
    expect([await importer.users(), await importer.tracks()]).toEqual([[], []]);
    await service.addEvents([
      file[0],
      play("dee", "d", MONDAY, { ...details, name: "buy", properties: { plan: "a" } }),
    ]);
    await service.addUsers([{ id: "bo", age: 30 }]);
    await service.addTracks([{ id: "cy's", title: "Song" }]);
  });
  expect(report).toEqual({ stored: 3, erased: 0, attempts: 1 });
  expect(await storedEvents(service.store)).toMatchObject([
    ...file,
    { name: "buy", properties: { plan: "a" } },
  ]);
  expect(await importer.rows("table reserved_keys")).toEqual([]);
});

test.each([
  ["someone else", "dee", { stored: 2, erased: 0, attempts: 1 }, ["ann x", "bo y", "cy y"]],
  ["a user who is new in the file", "ann", { stored: 1, erased: 1, attempts: 2 }, ["bo y", "cy y", "dee z"]],
  [
    "the only listener to one of its tracks",
    "cy",
    { stored: 2, erased: 0, attempts: 2 },
    ["ann x", "bo y", "dee z"],
  ],
])("an import respects the erasure of %s while it is staged", async (_, id, report, events) => {
  await service.addEvents([play("cy", "y", MONDAY), play("dee", "z", MONDAY)]);
  expect(await importWith([play("ann", "x", MONDAY), play("bo", "y", MONDAY)], () => erase(id))).toEqual(
    report,
  );
  expect(await held()).toEqual(events);
});

test("a live write does not wait for a restore of the same live events, and each counts once", async () => {
  const events = [play("ann", "x", MONDAY), play("ann", "y", MONDAY), play("bo", "x", MONDAY, { id: "1" })];
  const restore = (writer, batch) => addBatch(writer, batch, { origins: ["live"], edit: RESTORE });
  expect(await importWith(events, () => service.addEvents(events), restore)).toMatchObject({ attempts: 1 });
  expect(await held()).toEqual(["ann x", "ann y", "bo x"]);
});

test("a long silence ends even a staging import, which starts over when it wakes", async () => {
  const limit = jest.replaceProperty(SILENCE_LIMITS, "alwaysMs", 300);
  const report = await importWith([play("ann", "x", MONDAY)], async () => {
    while (await isImporting()) await sleep(20);
  }).finally(() => limit.restore());
  expect([report.attempts, await held()]).toEqual([2, ["ann x"]]);
});

test("a short one does not, though another import waits for its turn", async () => {
  let second;
  const report = await importWith([play("ann", "x", MONDAY)], async () => {
    second = importWith([play("bo", "x", MONDAY)], () => undefined);
    await sleep(1500);
  });
  expect([report.attempts, (await second).attempts, await held()]).toEqual([1, 1, ["ann x", "bo x"]]);
});

test("all of a zip's events are staged before it creates any id", async () => {
  const files = zip({
    "plays.csv": `user_id,track_id,timestamp,ms_played\nann,x,${MONDAY + 1},1`,
    "purchases.csv": `user_id,timestamp,event\nann,${MONDAY + 1},purchase\nbo,${MONDAY + 1},purchase`,
  });
  const { holdOffErasure } = ImportWriter.prototype;
  let staged;
  const ending = jest.spyOn(ImportWriter.prototype, "holdOffErasure").mockImplementation(async function (
    this: any,
  ) {
    if (this.isStaging) {
      staged = await this.row("select count(*) from events");
      await service.addEvents([play("ann", "y", MONDAY), play("bo", "x", MONDAY)]);
    }
    return holdOffErasure.call(this);
  });
  await importer.import(files).finally(() => ending.mockRestore());
  expect([staged, await held()]).toEqual([{ count: 3 }, ["ann null", "ann x", "ann y", "bo null", "bo x"]]);
});

test("a file's new users and tracks are free while it creates the values of its properties", async () => {
  const addAfterValues = (writer, batch) => {
    const run = writer.run.bind(writer);
    writer.run = async (sql, parameters) => {
      const rows = await run(sql, parameters);
      if (sql.startsWith("insert into property_values"))
        await service.addEvents([play("ann", "x", MONDAY + 1)]);
      return rows;
    };
    return addFile(writer, batch);
  };
  const file = [play("ann", "x", MONDAY, { properties: { session: "1" } })];
  expect(await importWith(file, () => undefined, addAfterValues)).toMatchObject({ stored: 1, attempts: 1 });
  expect(await held()).toEqual(["ann x", "ann x"]);
});

test("a dry run leaves no trace", async () => {
  await importer.import("user_id,track_id,timestamp,ms_played\nunseen,unseen,2025-01-06,1", { dryRun: true });
  expect(await tablesHolding(service.database.url, "unseen")).toEqual([]);
});

test("a file of users holds up no other rows, and only for a moment once it falls silent", async () => {
  let attempts = 0;
  await service.store.import(async (writer) => {
    await upsertUsers(
      writer,
      range(200).map((n) => ({ id: `u${n}`, age: 20 })),
    );
    if (++attempts > 1) return;
    const erasure = erase("u1");
    await sleep(100);
    await Promise.all([
      service.addUsers([{ id: "other" }]),
      service.addEvents([play("another", "x", MONDAY)]),
    ]);
    await Promise.all([erasure, service.addEvents([play("u2", "x", MONDAY)])]);
  });
  expect([attempts, (await importer.users()).length]).toEqual([2, 201]);
});

const ROWS = 100_000;

/** `reprise import`, suspended once it has sent a statement that begins in this way. */
async function suspendedAt(statement, header, lines) {
  const path = importer.write("file.csv", [header, ...lines].join("\n"));
  const command = start(["import", path], { env: { DATABASE_URL: service.database.url } });
  const sent = `select from pg_stat_activity where datname = current_database() and xact_start is not null and query like '${statement}%'`;
  while ((await importer.rows(sent)).length === 0) await sleep(5);
  command.child.kill("SIGSTOP");
  return command;
}

const suspendedImport = () =>
  suspendedAt(
    "copy events",
    "user_id,track_id,timestamp,ms_played",
    range(ROWS).map((n) => `new-${n % 100},new-${n % 1000},${MONDAY + n},1`),
  );

test("an importer that is suspended halfway through a statement's rows gives way too", async () => {
  const idOf = (n) => `${n}`.padStart(100, "u");
  const { child, done } = await suspendedAt(
    "insert into users",
    "user_id,age",
    range(20_000).map((n) => `${idOf(n)},20`),
  );
  try {
    expect(await erase(idOf(1))).toBe(false);
  } finally {
    child.kill("SIGCONT");
  }
  expect(await done).toMatchObject({ code: 0, stdout: expect.stringContaining("19,999 stored") });
  await service.store.write((writer) => writer.run("delete from users"));
});

test("a suspended importer stalls no mutation, and finishes when it wakes", async () => {
  await service.addEvents([play("old", "old", MONDAY)]);
  const { child, done } = await suspendedImport();
  try {
    await service.addEvents([play("new-1", "new-1", MONDAY + 1, { msPlayed: 1 }), play("new-2", "new-3", 0)]);
    await service.addUsers([{ id: "new-3", age: 30 }]);
    await service.addTracks([{ id: "new-4", title: "Song" }]);
    expect([await erase("old"), await erase("new-5")]).toEqual([true, false]);
    expect(await held()).toEqual(["new-1 new-1", "new-2 new-3"]);
  } finally {
    child.kill("SIGCONT");
  }
  expect(await done).toMatchObject({ code: 0 });
  expect(await held()).toHaveLength(ROWS - ROWS / 100 + 1);
});

test("a killed importer leaves no user or track, and an erasure clears what it had reserved", async () => {
  const { child, done } = await suspendedImport();
  child.kill("SIGKILL");
  await done;
  while (await isImporting()) await sleep(20);
  expect(await tablesHolding(service.database.url, "new-")).toEqual(["reserved_keys"]);
  await erase("new-1");
  expect(await tablesHolding(service.database.url, "new-")).toEqual([]);
});
