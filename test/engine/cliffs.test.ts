import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { afterEach, beforeEach, expect, jest, test } from "@jest/globals";
import { StoredUsers } from "../../src/engine/pages/stored-users.js";
import { TIMELINES } from "../../src/engine/projections.js";
import { readEach } from "../../src/engine/read-each.js";
import { readTotals } from "../../src/engine/read-totals.js";
import { RepriseError } from "../../src/runtime/reprise-error.js";
import { Transaction } from "../../src/store/db/transaction.js";
import { eraseUser } from "../../src/store/erasure/erase-user.js";
import { requirePrograms } from "../../src/store/local/programs.js";
import { useFolders } from "../support/command.js";
import { CITUS_WORKERS, sql } from "../support/database.js";
import { range } from "../support/range.js";
import { history, HOUR, MONDAY, play } from "../support/rows.js";
import { Service } from "../support/service.js";
import { openEngine, TINY } from "./engines.js";

const USERS = 40;
const PAGES = { ...TINY, pageEvents: 100 };
const CURVE = "{ exposureCurve(range: {first: 1, last: 30, minExposures: 1}) { points { trials listens } } }";
const EVENTS = "{ overview { events } }";

const newFolder = useFolders();
let service;
let opened;

async function open(tuning = PAGES, memoryBytes = undefined) {
  opened.push(await openEngine(service.database.url, tuning, memoryBytes));
  return opened.at(-1);
}

/** Counts the rows of events that the engines read from now on, and their reducers' tasks. */
function countWork() {
  const counted = { rows: 0, folds: 0 };
  for (const { engine } of opened) {
    const { threads } = engine.workshop;
    const run = threads.run.bind(threads);
    threads.run = (task, input, events) => {
      counted.rows += { derive: input.rows, patch: input.events?.rows }[task] ?? 0;
      counted.folds += Number(task === "fold");
      return run(task, input, events);
    };
  }
  return counted;
}

// 40 users with 25 plays each, in 10 pages. Its own server has made none.
beforeEach(async () => {
  opened = [];
  service = await new Service().start();
  await service.addEvents(range(USERS).flatMap((user) => history(`u${user}`, "x", "LLSLS".repeat(5))));
});

afterEach(async () => {
  jest.restoreAllMocks();
  for (const { store } of opened) await store.close();
  await service.stop();
});

test("1,100 unread writes cost their own rows, and leave the pages as they are", async () => {
  const running = await open({ ...PAGES, pageEvents: 400 });
  await running.data(CURVE);
  const { pages } = running.engine.latest;
  const counted = countWork();
  for (const write of range(1100)) await service.addEvents([play("u3", "y", MONDAY + 100 * HOUR + write)]);
  expect(await running.data(EVENTS)).toEqual({ overview: { events: 2100 } });
  expect(counted.rows).toBe(1100);
  expect(running.engine.latest.pages).toBe(pages);
});

test("a start reads the stored pages, and only the events that came after them", async () => {
  const first = await open();
  await first.data(CURVE);
  await first.engine.keepUp();
  await service.addEvents(range(USERS).map((user) => play(`u${user}`, "x", MONDAY + 25 * HOUR)));

  const second = await open();
  const counted = countWork();
  const { points } = (await second.data(CURVE)).exposureCurve;
  expect(points.slice(24)).toEqual([
    { trials: USERS, listens: 0 },
    { trials: USERS, listens: USERS },
  ]);
  expect(counted.rows).toBe(USERS);
});

test("a log that does not fit is streamed from the stored pages, and a write costs only its own rows", async () => {
  const roomy = await open();
  await roomy.data(CURVE);
  await roomy.engine.keepUp();
  const needed = roomy.store.memory.bytes - roomy.store.memory.freeBytes;
  const tight = await open(PAGES, Math.round(needed / 10));
  await tight.data(EVENTS);
  await service.addEvents(["u1", "u30"].map((user) => play(user, "x", MONDAY + 25 * HOUR)));
  const expected = await roomy.data(CURVE);

  const counted = countWork();
  expect(await tight.data(EVENTS)).toEqual({ overview: { events: 1002 } });
  expect(counted).toEqual({ rows: 2, folds: 0 });
  expect([await tight.data(CURVE), await tight.data(CURVE)]).toEqual([expected, expected]);
  expect(counted.rows).toBe(2);
  expect(tight.engine.latest.pages.filter((page) => page.find(TIMELINES, Infinity)).length).toBeLessThan(3);
});

test("one more event in a history of many pages' length is a patch, and reads one row", async () => {
  await service.addEvents(range(5000).map((event) => play("u0", "y", MONDAY + event)));
  const running = await open();
  await running.data(EVENTS);
  const { pages } = running.engine.latest;
  const counted = countWork();
  await service.addEvents([play("u0", "y", MONDAY + 5000)]);
  expect(await running.data(EVENTS)).toEqual({ overview: { events: 6001 } });
  expect([counted, running.engine.latest.pages]).toEqual([{ rows: 1, folds: 0 }, pages]);
});

test("a server reads the pages that another stored, though it would have cut the log differently", async () => {
  const streaming = await open({ ...PAGES, pageEvents: 170 }, 0);
  const expected = await streaming.data(CURVE);
  await sql(service.database.url, "delete from pages");
  const other = await open();
  await other.data(CURVE);
  await other.engine.keepUp();

  const counted = countWork();
  expect(await streaming.data(CURVE)).toEqual(expected);
  expect(counted.rows).toBe(0);
});

test("an erasure takes the user out of the stored pages, and a page that was read before it is not stored", async () => {
  const running = await open();
  await running.data(CURVE);
  await running.engine.keepUp();
  const stale = await open();
  await sql(service.database.url, "delete from pages");
  stale.engine.scheduleUpkeep = () => undefined;
  await stale.data(CURVE);
  const stored = async () =>
    (await sql(service.database.url, "select sum(users)::integer as users from pages"))[0].users;

  await service.store.write((writer) => eraseUser(writer, "u9"));
  await stale.engine.keepUp();
  expect(await stored()).toBe(USERS - 4);
  await stale.data(CURVE);
  await stale.engine.keepUp();
  expect(await stored()).toBe(USERS - 1);
  await service.store.write((writer) => eraseUser(writer, "u0"));
  expect(await stored()).toBe(USERS - 5);
});

test("a client that always hangs up after one page still gets its answer in the end", async () => {
  const { store } = await open({ ...PAGES, threads: 1, taskEvents: 1 });
  const counted = countWork();
  let totals;
  for (let attempt = 0; attempt < 20 && !totals; attempt++) {
    const hangUp = new AbortController();
    const before = counted.rows;
    const watching = setInterval(() => counted.rows > before && hangUp.abort(), 1);
    totals = await store.read(readTotals, { signal: hangUp.signal }).catch(() => undefined);
    clearInterval(watching);
  }
  expect(totals.events).toBe(1000);
  expect(counted.rows).toBe(1000);
});

// Citus takes no snapshot across shards.
const withSnapshots = CITUS_WORKERS.length === 0 ? test : test.skip;

withSnapshots.each([1, 2000])(
  "a reader keeps its snapshot while %d more events move the engine on",
  async (more) => {
    const { store } = await open();
    const lengthOfFirst = async (reader) => [...(await readEach(reader, TIMELINES, [1])).values()][0].length;
    await store.read(readTotals);
    const older = store.reader();
    await older.state();
    await service.addEvents(range(more).map((event) => play("u0", "y", MONDAY + event)));

    expect(await store.read(lengthOfFirst)).toBe(25 + more);
    expect([await lengthOfFirst(older), (await readTotals(older)).events]).toEqual([25, 1000]);
    await older.close();
    expect((await store.read(readTotals)).events).toBe(1000 + more);
  },
);

withSnapshots("a server refuses requests during pg_restore --clean, and is right after it", async () => {
  const { url } = service.database;
  const dump = join(newFolder(), "store.dump");
  const run = (program, ...options) => execFileSync(join(requirePrograms(), program), options);
  run("pg_dump", "--format=custom", "--schema=reprise_store", `--file=${dump}`, url);
  const asDumped = await service.data(CURVE);
  await service.addEvents(history("later", "x", "LL"));
  expect(await service.data(EVENTS)).toEqual({ overview: { events: 1002 } });

  await sql(url, "drop schema reprise_store cascade");
  expect((await service.error(CURVE)).code).toBe("STORE_UNAVAILABLE");
  run("pg_restore", "--section=pre-data", `--dbname=${url}`, dump);
  run("pg_restore", "--data-only", "--table=store", `--dbname=${url}`, dump);
  expect((await service.error(CURVE)).code).toBe("STORE_UNAVAILABLE");
  run("pg_restore", "--clean", "--if-exists", `--dbname=${url}`, dump);
  expect(await service.data(CURVE)).toEqual(asDumped);

  // The new user takes the key that "later" had.
  await service.addEvents(history("other", "x", "S"));
  expect(await service.data(EVENTS)).toEqual({ overview: { events: 1001 } });
});

test("a server is not ready until it has loaded the log", async () => {
  const { rows } = Transaction.prototype;
  let release;
  const held = new Promise((resolve) => (release = resolve));
  jest.spyOn(Transaction.prototype, "rows").mockImplementation(async function (text, parameters) {
    if (text.includes("from pages")) await held;
    return rows.call(this, text, parameters);
  });
  const starting = await new Service().start();
  const statusOf = async (path) => (await fetch(`${starting.server.url}${path}`)).status;
  expect([await statusOf("/health"), await statusOf("/ready")]).toEqual([200, 503]);
  release();
  await starting.server.readiness.loaded;
  expect(await statusOf("/ready")).toBe(200);
  await starting.stop();
});

test("a server whose first load fails tries again, and is ready after that", async () => {
  const { rows } = Transaction.prototype;
  let failures = 0;
  jest.spyOn(Transaction.prototype, "rows").mockImplementation(function (text, parameters) {
    if (text.includes("from pages") && failures++ === 0)
      return Promise.reject(new RepriseError("STORE_UNAVAILABLE", "The database is down."));
    return rows.call(this, text, parameters);
  });
  const starting = await new Service().start();
  await starting.server.readiness.loaded;
  expect([failures > 1, (await fetch(`${starting.server.url}/ready`)).status]).toEqual([true, 200]);
  await starting.stop();
});

test("users' timelines are not read from a stored page that was cut anew after they were found in it", async () => {
  const roomy = await open();
  await roomy.data(CURVE);
  await roomy.engine.keepUp();
  const { pages, horizon } = roomy.engine.latest;
  const stored = await roomy.store.read((reader) =>
    StoredUsers.find(reader, new Map([[pages[0], [{ user: 2 }]]]), horizon),
  );
  expect([...(await roomy.store.read((reader) => stored.read(reader))).users]).toEqual([2]);

  await sql(service.database.url, "delete from pages");
  const other = await open({ ...PAGES, pageEvents: 170 });
  await other.data(CURVE);
  await other.engine.keepUp();
  expect(await roomy.store.read((reader) => stored.read(reader))).toBeNull();
});
