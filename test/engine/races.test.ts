import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "@jest/globals";
import { readTotals } from "../../src/engine/read-totals.js";
import { reduce } from "../../src/engine/reduce.js";
import { LIST_PLAYERS } from "../../src/metrics/play-log/list-players.js";
import { sumOf } from "../../src/runtime/collections/sum-of.js";
import { Random } from "../../src/runtime/random.js";
import { eraseUser } from "../../src/store/erasure/erase-user.js";
import { CITUS_WORKERS } from "../support/database.js";
import { range } from "../support/range.js";
import { MONDAY, play } from "../support/rows.js";
import { useService } from "../support/service.js";
import { openEngine, TINY } from "./engines.js";

const service = useService();

const WRITES = 150;

test("two engines agree with SQL while writes, erasures, upkeep and slow readers race", async () => {
  const random = new Random(1);
  const below = (count) => random.below(count);
  let serial = 0;
  const events = (count) =>
    range(count).map(() =>
      play(`u${below(200)}`, `t${below(4)}`, MONDAY + 1000 * below(1e6) + (serial++ % 1000)),
    );
  await service.addEvents(events(3000));
  const engines = [
    await openEngine(service.database.url, { ...TINY, pageEvents: 100, taskEvents: 500, fewEvents: 0 }),
    await openEngine(service.database.url, { ...TINY, pageEvents: 60, taskEvents: 500 }, 30_000),
  ];

  let isWriting = true;
  async function write() {
    for (let written = 0; written < WRITES; written++) {
      if (below(12) === 0) await service.store.write((writer) => eraseUser(writer, `u${below(200)}`));
      else await service.addEvents(events(below(8) === 0 ? 300 : 1 + below(6)));
      await sleep(below(20));
    }
    isWriting = false;
  }
  const check = ({ store }) =>
    store.read(async (reader) => {
      await reader.state();
      // Citus takes no snapshot across shards, so there only what is read after the last write is exact.
      const isExact = CITUS_WORKERS.length === 0 || !isWriting;
      await sleep(below(3) === 0 ? below(200) : 0);
      const { count } = await reader.row("select count(*) from events");
      const players = (await reduce(reader, LIST_PLAYERS, undefined)).flat();
      const counted = [(await readTotals(reader)).events, sumOf(players, "plays")];
      if (isExact) expect(counted).toEqual([count, count]);
    });
  const whileWriting = async (step) => {
    while (isWriting) await step().then(() => sleep(20));
  };

  try {
    await Promise.all([
      write(),
      ...engines.flatMap((running) => [
        whileWriting(() => check(running)),
        whileWriting(() => check(running)),
        whileWriting(() => running.engine.keepUp()),
      ]),
    ]);
    for (const running of engines) await check(running);
  } finally {
    isWriting = false;
    for (const { store } of engines) await store.close();
  }
});
