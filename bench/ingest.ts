import { readEnds } from "../src/metrics/catalog/usage.js";
import { HOUR, WEEK } from "../src/store/calendar.js";
import { eraseUser } from "../src/store/erase-user.js";
import { EventBatch } from "../src/store/events/event-batch.js";
import { addEvents, removeEvents } from "../src/store/events/write-events.js";
import type { EventRow } from "../src/store/rows.js";
import { openStore, type Store } from "../src/store/store.js";
import { REPEATS } from "./logs.js";
import { withService, type Service } from "./service.js";
import { duration, quantile, report, timeOnce } from "./timing.js";

const BATCH = 10_000;
const BATCHES = 8;
const RECORD = "mutation ($events: [EventInput!]!) { recordEvents(events: $events) { stored } }";

interface Keys {
  userKey: number;
  trackKey: number;
}

export async function benchIngest(scale: number): Promise<void> {
  const tenth = await onLog(scale / 10, async (service, store) =>
    median(await timeBatches(service, store, await nextPlays(store, BATCH, "ours"))),
  );
  await onLog(scale, async (service, store) => {
    const scattered = await raceBareInserts(service, store, BATCH);
    await raceBareInserts(service, store, BATCH / 10);
    compare("a batch, beside a store a tenth the size", scattered, tenth);
    await compareOtherPlays(service, store);
  });
}

async function raceBareInserts(service: Service, store: Store, histories: number): Promise<number> {
  const ours = median(await timeBatches(service, store, await nextPlays(store, histories, "ours")));
  const bare = median(await timeBareInserts(store, await nextPlays(store, histories, "bare")));
  const rate = (time: number): string => `${Math.round((1000 * BATCH) / time).toLocaleString("en-US")}/s`;
  const rates = `${rate(ours)}, bare inserts ${rate(bare)}: ${(bare / ours).toFixed(2)} of their rate`;
  report(`recordEvents, ${histories} histories a batch`, rates, { text: "a fifth", met: ours <= 5 * bare });
  return ours;
}

function compare(name: string, time: number, other: number): void {
  report(name, `${duration(time)} and ${duration(other)}: ${(time / other).toFixed(2)}`, {
    text: "1.5",
    met: time <= 1.5 * other,
  });
}

/** Of all but the first, which warms up. */
function median(times: number[]): number {
  return quantile(times.slice(1), 0.5);
}

/** The store is shared with other benchmarks, so each measurement takes out what it put in. */
function onLog<Result>(
  scale: number,
  work: (service: Service, store: Store) => Promise<Result>,
): Promise<Result> {
  return withService(REPEATS, scale, async (service) => {
    const store = await openStore({ folder: service.store });
    return work(service, store).finally(() => store.close());
  });
}

function play(userId: string, trackId: string, timestamp: number): EventRow {
  return { userId, trackId, timestamp, name: "play", msPlayed: 200_000, listened: null, context: "library" };
}

/** Batches that each add plays to `count` histories, drawn from all over the store in an order that `seed` fixes. */
function nextPlays(store: Store, count: number, seed: string): Promise<(EventRow & Keys)[][]> {
  return store.read(async (reader) => {
    const histories = await reader.rows<{ userId: string; trackId: string } & Keys>(
      `select u.id as "userId", t.id as "trackId", user_key as "userKey", track_key as "trackKey"
       from histories join users u on u.key = user_key join tracks t on t.key = track_key
       order by md5(concat(u.id, t.id, $1::text)) limit $2`,
      [`${seed} ${count}`, count * BATCHES],
    );
    const end = (await readEnds(reader))?.last.getTime() ?? 0;
    return Array.from({ length: BATCHES }, (_, batch) =>
      Array.from({ length: BATCH }, (_, at) => {
        const history = histories[(batch * count + (at % count)) % histories.length];
        return { ...history, ...play(history.userId, history.trackId, end + batch * HOUR + at + 1) };
      }),
    );
  });
}

async function timeBatches(service: Service, store: Store, batches: EventRow[][]): Promise<number[]> {
  const times: number[] = [];
  try {
    for (const batch of batches) {
      const events = batch.map(({ userId, trackId, timestamp, msPlayed, context }) => ({
        userId,
        trackId,
        timestamp: new Date(timestamp).toISOString(),
        msPlayed,
        context,
      }));
      const start = performance.now();
      const { recordEvents } = await service.ask<{ recordEvents: { stored: number } }>(RECORD, { events });
      times.push(performance.now() - start);
      if (recordEvents.stored !== events.length)
        throw new Error(`Only ${recordEvents.stored} events were stored.`);
    }
    return times;
  } finally {
    await store.write((writer) => removeEvents(writer, EventBatch.of(batches.flat())));
  }
}

/** One committed statement a batch into the same table, with its keys ready made. Kind -1 marks the rows. */
async function timeBareInserts(store: Store, batches: (EventRow & Keys)[][]): Promise<number[]> {
  const columns = (plays: (EventRow & Keys)[]): unknown[] => [
    plays.map(({ userKey }) => userKey),
    plays.map(({ trackKey }) => trackKey),
    plays.map(({ timestamp }) => new Date(timestamp).toISOString()),
  ];
  const given = "unnest($1::integer[], $2::integer[], $3::timestamptz[])";
  const run = (sql: string, parameters: unknown[]): Promise<number> =>
    store.write((writer) => writer.run(sql, parameters));
  const times: number[] = [];
  try {
    for (const batch of batches.map(columns))
      times.push(
        await timeOnce(() => run(`insert into events select *, 1, 200000, -1, -1 from ${given}`, batch)),
      );
    return times;
  } finally {
    await run(
      `delete from events where kind = -1 and (user_key, track_key, at) in (select * from ${given})`,
      columns(batches.flat()),
    );
  }
}

/** Batches for two groups of 100 new users in turn, who differ in their plays of other tracks in earlier weeks. */
async function compareOtherPlays(service: Service, store: Store): Promise<void> {
  const tracks = await store.read((reader) =>
    reader.rows<{ id: string }>("select id from tracks order by key"),
  );
  const groups = [5000, 10].map((others) => ({
    others,
    users: Array.from({ length: 100 }, (_, at) => `bench-${Date.now()}-${others}-${at}`),
  }));
  const start = Date.UTC(2025, 0, 6);
  const earlier = groups.flatMap(({ others, users }) =>
    users.flatMap((user) =>
      Array.from({ length: others }, (_, at) =>
        play(user, tracks[10 + (at % (tracks.length - 10))].id, start + at * HOUR),
      ),
    ),
  );
  const batches = Array.from({ length: 4 * BATCHES }, (_, batch) =>
    groups[batch % 2].users.flatMap((user) =>
      tracks.slice(0, 10).map(({ id }) => play(user, id, start + 40 * WEEK + batch * HOUR)),
    ),
  );
  await store.write((writer) => addEvents(writer, EventBatch.of(earlier)));
  try {
    const times = await timeBatches(service, store, batches);
    const [many, few] = [0, 1].map((group) => median(times.filter((_, batch) => batch % 2 === group)));
    compare("users with 5,000 other plays, beside 10", many, few);
  } finally {
    await store.write(async (writer) => {
      for (const user of groups.flatMap(({ users }) => users)) await eraseUser(writer, user);
    });
  }
}
