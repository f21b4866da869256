import { simulateHabits, TASTES } from "../seeds/habits.js";
import { alternate } from "../src/metrics/recommend/alternate.js";
import { DEFAULT_ALS } from "../src/metrics/recommend/settings.js";
import { WORKERS } from "../src/runtime/in-worker.js";
import { Random } from "../src/runtime/random.js";
import { SparseWriter, transpose } from "../src/stats/linear/sparse-rows.js";
import type { Log } from "./log-files.js";
import { withService, type Service } from "./service.js";
import { duration, medianTime, quantile, report, timeOnce } from "./timing.js";

/** Some 2.5 million plays, in which over 100,000 tracks have a listen. */
const HABITS: Log = {
  name: "habits",
  users: 40_000,
  simulate: (options) =>
    simulateHabits({ ...options, tracks: TASTES.length * Math.ceil(0.35 * options.size) }),
};

const TOP_TEN = "recommendations { score track { id title } }";

export async function benchRecommender(scale: number): Promise<void> {
  const small = await timeSweeps(Math.ceil(4000 * scale));
  const growth = (await timeSweeps(Math.ceil(40_000 * scale))) / small;
  report("ten times the histories", `${growth.toFixed(1)} times as long`, { text: "15", met: growth <= 15 });
  await withService(HABITS, scale, timeService);
}

/** The median time of a sweep, with 50 histories a user and as many tracks as users. */
async function timeSweeps(users: number): Promise<number> {
  const random = new Random(1);
  const writer = new SparseWriter(users, 50 * users);
  for (let user = 0; user < users; user++) {
    for (let entry = 0; entry < 50; entry++)
      writer.add(Math.floor(((entry + random.uniform()) * users) / 50), 1);
    writer.endRow();
  }
  const byUser = writer.finish();
  const set = { byUser, byTrack: transpose(byUser, users), meanWeight: 1 };
  const marks: { wall: number; processor: number }[] = [];
  await alternate(set, { ...DEFAULT_ALS, sweeps: 4 }, () =>
    marks.push({ wall: performance.now(), processor: process.cpuUsage().user / 1000 }),
  );
  const [wall, processor] = (["wall", "processor"] as const).map((clock) =>
    quantile(
      marks.slice(1).map((mark, index) => mark[clock] - marks[index][clock]),
      0.5,
    ),
  );
  report(
    `a sweep of ${byUser.values.length.toLocaleString("en-US")} histories`,
    `${duration(wall)}, ${(processor / wall).toFixed(1)} of ${WORKERS} threads busy`,
  );
  return wall;
}

async function timeService({ ask }: Service): Promise<void> {
  const started = performance.now();
  const { model } = await ask<{ model: { tracks: number; histories: number } }>(
    "mutation { model: fitRecommender { tracks histories } }",
  );
  const [tracks, histories] = [model.tracks, model.histories].map((count) => count.toLocaleString("en-US"));
  report(`fitting ${histories} histories`, duration(performance.now() - started));
  const one = (): Promise<unknown> => ask(`{ user(id: "u000007") { ${TOP_TEN} } }`);
  report("the first recommendations of a model", duration(await timeOnce(one)));
  report(`the best 10 of ${tracks} tracks`, duration(await medianTime(one)));
  const page = `{ users(first: 100) { nodes { ${TOP_TEN} } } }`;
  report("the same for a page of 100 users", duration(await medianTime(() => ask(page), 3)));
}
