import { expect, test } from "@jest/globals";
import { upsertUsers } from "../../src/store/catalog/upsert-catalog.js";
import { User } from "../../src/store/catalog/user.js";
import { EventBatch } from "../../src/store/events/event-batch.js";
import { recordImport } from "../../src/store/events/sources/past-imports.js";
import { addEvents } from "../../src/store/events/write-events.js";
import { createDatabase, sql } from "../support/database.js";
import { MONDAY, play } from "../support/rows.js";
import { useStores } from "../support/stores.js";

const stores = useStores();

const DEADLOCK_DETECTED = "40P01";
const LISTING = { kind: "events", removed: false, options: [], read: 1, stored: 1, present: 0, leftOut: {} };

test.each([
  ["SQL", (writer, id, age) => upsertUsers(writer, [{ id, age }])],
  ["TypeORM", (writer, id, age) => writer.entities((manager) => manager.update(User, { id }, { age }))],
])("a write that loses a deadlock in %s runs again, and is stored exactly once", async (_, setAge) => {
  const { url, drop } = await createDatabase();
  stores.afterwards(drop);
  const service = await stores.serverOn({ url });
  await service.addUsers([{ id: "ann" }, { id: "bo" }]);
  await service.addTracks([{ id: "song" }]);

  const hasFirstLock = {};
  const bothHaveLocked = Promise.all(
    ["ann", "bo"].map((id) => new Promise((resolve) => (hasFirstLock[id] = resolve))),
  );
  const failures = [];
  let attempts = 0;

  /** Locks the row of one user, and then asks for the row that the other write has locked. */
  const write = (first, second, age) =>
    service.store.write(async (writer) => {
      attempts++;
      const report = await addEvents(writer, EventBatch.of([play(first, "song", MONDAY)]));
      // Unlike an event, a line in the list of imports would be stored again by a second commit.
      await recordImport(writer, { ...LISTING, file: first }, null);
      await setAge(writer, first, age);
      hasFirstLock[first]();
      await bothHaveLocked;
      await setAge(writer, second, age).catch((error) => {
        failures.push({ code: error.code, age });
        throw error;
      });
      return report;
    });

  const reports = await Promise.all([write("ann", "bo", 20), write("bo", "ann", 30)]);

  expect(new Set(failures.map(({ code }) => code))).toEqual(new Set([DEADLOCK_DETECTED]));
  expect(attempts).toBe(2 + failures.length);
  expect(reports).toEqual(Array(2).fill({ stored: 1, duplicates: 0, erased: 0 }));
  expect(await sql(url, "select count(*)::integer from events")).toEqual([{ count: 2 }]);
  expect(await sql(url, "select file from imports order by file")).toEqual([{ file: "ann" }, { file: "bo" }]);
  // The write that PostgreSQL stopped is the last to commit, so both users have its age.
  expect(await sql(url, "select age from users")).toEqual(Array(2).fill({ age: failures.at(-1).age }));
});
