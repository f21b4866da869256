import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { rebuild } from "../../src/engine/rebuild.js";
import { eraseUser } from "../../src/store/erasure/erase-user.js";
import { anyEvent } from "../support/any-event.js";
import { isListen, naiveWeeks } from "../support/naive-weeks.js";
import { DAY, MONDAY, play, WEEK } from "../support/rows.js";
import { useService } from "../support/service.js";
import { openEngine, TINY } from "./engines.js";

const service = useService();

const USERS = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"];
const SURFACES = [null, "weekly", "radio"];

const LOG = `{
  overview { events listens skips firstEventAt lastEventAt surfaces eventNames }
  exposureCurve(range: {first: 1, last: 100, minExposures: 1}) { points { trials listens } }
  reliability(maxPlayCount: 2) { byPlayCount { playCount posterior { listens skips } } }
  user(id: "a") { exposureCurve(range: {first: 1, last: 100, minExposures: 1}) { points { trials listens } } } }`;

const WEEKS = `query ($surface: String) {
  userWeeks(surface: $surface, first: 1000) { nodes {
    user { id } week counts { listens skips saves playlistAdds artistViews albumViews downstream }
    trackLove { max sum topTrack { id } } } }
  trend(metric: {metric: DOWNSTREAM}, surface: $surface, from: "2024-12-30", to: "2025-03-16") { users activeUsers mean } }`;

/** Each history's outcomes, in order. */
function naiveHistories(events) {
  const plays = events
    .filter(({ name }) => name === "play")
    .sort((a, b) => a.timestamp - b.timestamp || isListen(a) - isListen(b));
  const histories = {};
  for (const event of plays) (histories[event.userId + event.trackId] ??= []).push(isListen(event));
  return Object.values(histories) as boolean[][];
}

function naiveCurve(events) {
  const points = [];
  for (const outcomes of naiveHistories(events)) {
    outcomes.forEach((listened, play) => {
      points[play] ??= { trials: 0, listens: 0 };
      points[play].trials++;
      points[play].listens += Number(listened);
    });
  }
  return { points };
}

function naiveLog(events) {
  const byPlayCount = [1, 2].map((playCount) => ({ playCount, posterior: { listens: 0, skips: 0 } }));
  for (const outcomes of naiveHistories(events)) {
    outcomes.forEach((listened, play) => {
      const earlier = Math.min(2, outcomes.slice(0, play).filter(Boolean).length);
      if (earlier > 0) byPlayCount[earlier - 1].posterior[listened ? "listens" : "skips"]++;
    });
  }
  const times = events.map(({ timestamp }) => new Date(timestamp).toISOString()).sort();
  const listens = events.filter(isListen).length;
  return {
    overview: {
      events: events.length,
      listens,
      skips: events.filter(({ name }) => name === "play").length - listens,
      firstEventAt: times.at(0) ?? null,
      lastEventAt: times.at(-1) ?? null,
      surfaces: [...new Set(events.flatMap(({ context }) => context ?? []))].sort(),
      eventNames: [...new Set(events.map(({ name }) => name))].sort(),
    },
    exposureCurve: naiveCurve(events),
    reliability: {
      byPlayCount: byPlayCount.filter(({ posterior }) => posterior.listens + posterior.skips > 0),
    },
    user: { exposureCurve: naiveCurve(events.filter(({ userId }) => userId === "a")) },
  };
}

const KNOWN = ["play", "save", "playlist_add", "artist_view", "album_view"];

function naiveWeekly(events, surface) {
  const nodes = naiveWeeks(
    events.filter(({ name }) => KNOWN.includes(name)),
    surface,
  );
  const seen = [
    ...nodes.map(({ user, week }) => [user.id, Date.parse(week)]),
    ...events
      .filter(({ context }) => (surface ?? context) === context)
      .map((event) => [event.userId, event.timestamp]),
  ];
  const trend = Array.from({ length: 11 }, (_, position) => {
    const start = MONDAY + (position - 1) * WEEK;
    const audience = new Set(
      seen.filter(([, at]) => at >= start - 28 * DAY && at < start + WEEK).map(([id]) => id),
    );
    const active = nodes.filter(({ week }) => Date.parse(week) === start);
    const total = active.reduce((sum, { counts }) => sum + counts.downstream, 0);
    return {
      users: audience.size,
      activeUsers: active.length,
      mean: audience.size > 0 ? expect.closeTo(total / audience.size, 10) : null,
    };
  });
  return { userWeeks: { nodes }, trend };
}

/** The user `anchor` is never erased, so that every surface stays known. */
const ANCHORS = ["weekly", "radio"].map((context) => play("anchor", "x", MONDAY, { context }));

const OWN_EVENT = { name: "impression", msPlayed: null, listened: null };

/** What makes an event more than a known one: an id that recurs, a value, properties, or a name of its own. */
const anyOpening = fc.constantFrom(
  {},
  {},
  {},
  { id: "1" },
  { id: "2" },
  { value: 2.5 },
  { properties: { platform: "ios" } },
  OWN_EVENT,
  { ...OWN_EVENT, trackId: null, id: "1" },
);

const anyOpenEvent = fc
  .tuple(anyEvent, fc.constantFrom(...USERS, "a", "a", "b"), anyOpening)
  .map(([event, userId, opening]) => ({ ...event, userId, ...opening }));

const anyEngine = fc.record({
  tuning: fc.record({
    threads: fc.constantFrom(1, 2, 3),
    pageEvents: fc.constantFrom(1, 8, 30, 1e6),
    taskEvents: fc.constantFrom(1, 40),
    fewEvents: fc.constantFrom(Infinity, Infinity, Infinity, Infinity, Infinity, 0),
    fewUsers: fc.constantFrom(0, 2),
  }),
  memoryBytes: fc.constantFrom(0, 3000, 10_000, 1e9, 1e9),
});

const anyStep = fc.oneof(
  { weight: 4, arbitrary: fc.record({ write: fc.array(anyOpenEvent, { maxLength: 4 }) }) },
  { weight: 2, arbitrary: fc.record({ write: fc.array(anyOpenEvent, { maxLength: 60, size: "max" }) }) },
  { weight: 1, arbitrary: fc.record({ erase: fc.constantFrom(...USERS.slice(1)) }) },
  { weight: 2, arbitrary: fc.record({ restart: anyEngine }) },
  { weight: 2, arbitrary: fc.constant({ keepUp: true }) },
  { weight: 5, arbitrary: fc.record({ ask: fc.constantFrom(...SURFACES) }) },
);

/** Also forgets the erasures, so that the same ids and times can be used again. */
const erase = (...ids) =>
  service.store.write(async (writer) => {
    for (const id of ids) await eraseUser(writer, id);
    await writer.run("delete from erasures");
  });

/** An event with an id is known by that, and any other by all but its properties. */
function identityOf({ userId, id, trackId, timestamp, name, msPlayed, listened, context, value }) {
  return JSON.stringify(
    id ? [userId, id] : [userId, trackId, timestamp, name, msPlayed, listened, context, value],
  );
}

function bytesInPages(engine) {
  return engine.latest.pages
    .flatMap((page) => page.projections.map((projection) => page.find(projection, Infinity).block))
    .reduce((bytes, block) => bytes + block.byteLength, 0);
}

test("any events, batches, corrections, erasures, restarts, memory limits and threads give the naive answer", async () => {
  const { url } = service.database;
  await fc.assert(
    fc.asyncProperty(anyEngine, fc.array(anyStep, { minLength: 8, maxLength: 24 }), async (first, steps) => {
      await erase(...USERS);
      await service.addUsers([{ id: "a" }]);
      await service.addEvents(ANCHORS);
      const held = new Map(ANCHORS.map((event) => [identityOf(event), event]));
      let running = await openEngine(url, first.tuning, first.memoryBytes);
      const check = async (surface) => {
        expect(await running.data(LOG)).toEqual(naiveLog([...held.values()]));
        expect(await running.data(WEEKS, { surface })).toEqual(naiveWeekly([...held.values()], surface));
        expect(bytesInPages(running.engine)).toBeLessThanOrEqual(running.store.memory.bytes);
      };
      try {
        for (const step of [...steps, { ask: null }] as any[]) {
          if (step.write) {
            await service.addEvents(step.write);
            for (const event of step.write) held.set(identityOf(event), event);
          } else if (step.erase) {
            await erase(step.erase);
            for (const [identity, { userId }] of held) if (userId === step.erase) held.delete(identity);
          } else if (step.restart) {
            await running.store.close();
            running = await openEngine(url, step.restart.tuning, step.restart.memoryBytes);
          } else if (step.keepUp) await running.engine.keepUp();
          else await check(step.ask);
        }
      } finally {
        await running.store.close();
      }
    }),
    { seed: 1, numRuns: Number(process.env.ENGINE_RUNS ?? 30), endOnFailure: true },
  );
}, 3_600_000);

test("a rebuild makes a running engine see rows that were changed behind its back", async () => {
  await erase(...USERS);
  await service.addEvents([...ANCHORS, play("a", "x", MONDAY), play("b", "x", MONDAY)]);
  const running = await openEngine(service.database.url, { ...TINY, pageEvents: 1 });
  const events = async () => (await running.data("{ overview { events } }")).overview.events;
  expect(await events()).toBe(4);
  await running.engine.keepUp();
  await service.store.write((writer) => writer.run("delete from events where context_key = 0"));
  expect(await events()).toBe(4);
  await rebuild(service.store);
  expect(await events()).toBe(2);
  await running.store.close();
});
