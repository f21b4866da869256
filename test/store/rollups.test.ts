import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { eraseUser } from "../../src/store/erase-user.js";
import { KeySet } from "../../src/store/key-set.js";
import { HISTORIES } from "../../src/store/rollups/histories.js";
import { rebuild } from "../../src/store/rollups/rebuild.js";
import { scan } from "../../src/store/rollups/scan.js";
import { openStore } from "../../src/store/store.js";
import { anyEvent } from "../support/any-event.js";
import { CITUS_WORKERS, sql } from "../support/database.js";
import { distinct, isListen, naiveWeeks } from "../support/naive-weeks.js";
import { history, HOUR, MONDAY, play } from "../support/rows.js";
import { useService } from "../support/service.js";

const service = useService();

const WEEKS = `query ($surface: String) { userWeeks(surface: $surface, first: 1000) { nodes {
  user { id } week counts { listens skips saves playlistAdds artistViews albumViews downstream }
  trackLove { max sum topTrack { id } } } } }`;

const LOG = `{
  overview { events listens skips firstEventAt lastEventAt surfaces }
  exposureCurve(range: {first: 1, last: 100, minExposures: 1}) { points { trials listens } } }`;

function naiveLog(events) {
  const plays = events
    .filter(({ name }) => name === "play")
    .sort((a, b) => a.timestamp - b.timestamp || isListen(a) - isListen(b));
  const [points, seen] = [[], {}];
  for (const event of plays) {
    const exposure = (seen[event.userId + event.trackId] = (seen[event.userId + event.trackId] ?? 0) + 1);
    points[exposure - 1] ??= { trials: 0, listens: 0 };
    points[exposure - 1].trials++;
    points[exposure - 1].listens += Number(isListen(event));
  }
  const times = events.map(({ timestamp }) => new Date(timestamp).toISOString()).sort();
  const listens = plays.filter(isListen).length;
  return {
    overview: {
      events: events.length,
      listens,
      skips: plays.length - listens,
      firstEventAt: times.at(0) ?? null,
      lastEventAt: times.at(-1) ?? null,
      surfaces: [...new Set(events.flatMap(({ context }) => context ?? []))].sort(),
    },
    exposureCurve: { points },
  };
}

const rollupRows = () =>
  Promise.all(
    ["histories order by 1, 2", "user_weeks order by 1, 2, 3"].map((table) =>
      sql(service.database.url, `select * from ${table}`),
    ),
  );

/** Also forgets the erasures, so that the same ids and times can be used again. */
const erase = (...ids) =>
  service.store.write(async (writer) => {
    for (const id of ids) await eraseUser(writer, id);
    await writer.run("delete from erasures");
  });

test("any events, added and removed in any order and batches, give what a naive calculation gives", async () => {
  const anyWrite = fc.record({
    adds: fc.constantFrom(true, true, true, false),
    events: fc.array(anyEvent, { maxLength: 30, size: "max" }),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(anyWrite, { minLength: 1, maxLength: 5 }), async (writes) => {
      await erase("a", "b");
      // A surface that the store has never seen cannot be asked about.
      const onEachSurface = ["weekly", "radio"].map((context) => play("a", "x", MONDAY, { context }));
      await service.addEvents(onEachSurface);
      await service.removeEvents(onEachSurface);
      let held = [];
      for (const { adds, events } of writes) {
        const before = held.length;
        if (adds) {
          held = distinct([...held, ...events]);
          const stored = held.length - before;
          expect(await service.addEvents(events)).toEqual({
            stored,
            duplicates: events.length - stored,
            erased: 0,
          });
        } else {
          const gone = [...events, ...held.filter((_, index) => index % 3 === 0)];
          held = held.filter(
            (event) => !gone.some((other) => JSON.stringify(other) === JSON.stringify(event)),
          );
          expect(await service.removeEvents(gone)).toBe(before - held.length);
        }
        expect(await service.data(LOG)).toEqual(naiveLog(held));
      }
      for (const surface of [null, "weekly", "radio"]) {
        expect((await service.data(WEEKS, { surface })).userWeeks.nodes).toEqual(naiveWeeks(held, surface));
      }
      const kept = await rollupRows();
      await service.store.write(rebuild);
      expect(await rollupRows()).toEqual(kept);
      expect(await service.data(LOG)).toEqual(naiveLog(held));
    }),
    { seed: 1, numRuns: 40 },
  );
  await erase("a", "b");
});

async function playsSeen(reader, users = null) {
  const plays = new Map();
  await scan(reader, HISTORIES, users, (user, words, start) => plays.set(user, words[start + 1]));
  return plays;
}

test("a reader keeps its snapshot while later readers move the mirror on", async () => {
  await service.addEvents(history("early", "x", "LL"));
  const older = service.store.reader();
  await older.state();
  await service.addEvents([...history("early", "x", "LLL"), ...history("late", "x", "L")]);

  expect([...(await service.store.read(playsSeen)).values()]).toEqual([3, 1]);
  // Citus takes no snapshot across shards.
  if (CITUS_WORKERS.length === 0) expect([...(await playsSeen(older)).values()]).toEqual([2]);
  await older.close();
  expect([...(await service.store.read(playsSeen)).values()]).toEqual([3, 1]);
  await erase("early", "late");
});

test("a rollup that does not fit in memory gives the same rows from the database", async () => {
  await service.addEvents(
    Array.from({ length: 5000 }, (_, user) => history(`m${user}`, "x", "L".repeat(1 + (user % 3)))).flat(),
  );
  const mirrored = await service.store.read(playsSeen);
  const some = new KeySet([...mirrored.keys()].filter((key) => key % 2 === 0));
  process.env.REPRISE_MEMORY_MB = "0";
  const small = await openStore({ url: service.database.url }).finally(
    () => delete process.env.REPRISE_MEMORY_MB,
  );

  expect(mirrored.size).toBe(5000);
  expect(await small.read(playsSeen)).toEqual(mirrored);
  expect(await small.read((reader) => playsSeen(reader, some))).toEqual(
    await service.store.read((reader) => playsSeen(reader, some)),
  );
  await small.close();
});

test("a batch too large for memory is stored whole, each event once", async () => {
  function* events() {
    for (let index = 0; index < 600_000; index++)
      yield play(`s${index % 300}`, "x", MONDAY + HOUR * Math.floor((index % 30_000) / 300));
  }
  expect(await service.addEvents(events())).toEqual({ stored: 30_000, duplicates: 570_000, erased: 0 });
  const { exposureCurve } = await service.data(`{ exposureCurve(range: {last: 100}) { histories } }`);
  expect(exposureCurve.histories).toBe(300);
});
