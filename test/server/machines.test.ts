import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "@jest/globals";
import { startServer } from "../../src/server/start-server.js";
import { openStore } from "../../src/store/db/store.js";
import { clusterAccount } from "../../src/store/local/account.js";
import { LocalCluster } from "../../src/store/local/cluster.js";
import { requirePrograms } from "../../src/store/local/programs.js";
import { reprise, useFolders } from "../support/command.js";
import { CITUS_WORKERS, createDatabase, sql } from "../support/database.js";
import { history } from "../support/rows.js";
import { Service, useService } from "../support/service.js";

const newFolder = useFolders();
const CURVE = "{ exposureCurve(range: {last: 2}) { histories } }";
const histories = async (service) => (await service.data(CURVE)).exposureCurve.histories;

/** Another server, with a memory of its own, on a store that exists. */
async function serverOn(location) {
  const service = new Service();
  service.store = await openStore(location);
  service.server = await startServer(service.store, { port: 0, host: "127.0.0.1", cache: true });
  return service;
}

describe("two servers on one store", () => {
  const first = useService();

  test("each see the other's writes at once", async () => {
    const second = await serverOn({ url: first.database.url });
    for (let round = 1; round <= 6; round++) {
      await [first, second][round % 2].addEvents(history(`u${round}`, "x", "LS"));
      expect([await histories(first), await histories(second)]).toEqual([round, round]);
    }
    await second.data(`mutation { eraseUser(id: "u1") }`);
    expect(await histories(first)).toBe(5);
    await second.stop();
  });
});

test("a streaming replica serves reads while it is current, and the primary while it lags or is down", async () => {
  const folder = newFolder();
  const primary = await openStore({ folder });
  const options = [
    "--dbname",
    primary.url,
    "-D",
    join(folder, "replica"),
    "--write-recovery-conf",
    "--checkpoint=fast",
    "--no-sync",
  ];
  execFileSync(join(requirePrograms(), "pg_basebackup"), options, {
    ...clusterAccount(),
    cwd: "/",
    env: {},
    stdio: "pipe",
  });
  rmSync(join(folder, "replica/.s.PGSQL.5432.lock"));
  const replica = new LocalCluster(folder, "replica");
  await replica.start();
  const service = await serverOn({ url: primary.url, replicaUrl: replica.url });
  const version = async (url) => (await sql(url, "select version from store"))[0].version;
  const readsReplica = async () => {
    const replicaFrom = Number(await version(primary.url));
    return (
      await service.store.read((reader) => reader.row("select pg_is_in_recovery() as yes"), { replicaFrom })
    ).yes;
  };

  try {
    await service.addEvents(history("a", "x", "LS"));
    while ((await version(replica.url)) !== (await version(primary.url))) await sleep(20);
    expect([await histories(service), await readsReplica()]).toEqual([1, true]);
    expect(
      await sql(replica.url, "select from pg_stat_activity where application_name = 'reprise'"),
    ).not.toHaveLength(0);

    await sql(replica.url, "select pg_wal_replay_pause()");
    while ((await sql(replica.url, "select pg_get_wal_replay_pause_state() as state"))[0].state !== "paused")
      await sleep(20);
    await service.addEvents(history("b", "x", "LS"));
    expect([await histories(service), await readsReplica()]).toEqual([2, false]);
  } finally {
    await replica.stop();
  }
  await service.addEvents(history("c", "x", "LS"));
  expect(await histories(service)).toBe(3);
  await service.stop();
  await primary.close();
});

test("distributing a store on a server without Citus says so", async () => {
  expect(await reprise(["distribute"], { env: { REPRISE_DATA_DIR: newFolder() } })).toEqual({
    code: 1,
    stdout: "",
    stderr: "reprise: This server has not loaded Citus. Set DATABASE_URL to a Citus coordinator.\n",
  });
});

(CITUS_WORKERS.length > 0 ? test : test.skip)(
  "distributing a store that has data moves its rows to the workers, and changes no answer",
  async () => {
    const { url, workers, drop } = await createDatabase({ distributed: false });
    const service = await serverOn({ url });
    await service.addEvents(Array.from({ length: 40 }, (_, user) => history(`u${user}`, "x", "LS")).flat());
    const nodes = [
      "--coordinator",
      new URL(url).host,
      ...workers.flatMap((worker) => ["--worker", new URL(worker).host]),
    ];
    const distribute = async () =>
      (await reprise(["distribute", ...nodes, "--shards", "4"], { env: { DATABASE_URL: url } })).stdout;

    expect([await distribute(), await distribute()]).toEqual([
      expect.stringContaining("events, lesser_users"),
      "Every large table is distributed already.\n",
    ]);
    const rows = await sql(
      url,
      "select sum(result::integer)::integer as events from run_command_on_placements('events', 'select count(*) from %s') group by nodeport",
    );
    expect([rows.length, rows.reduce((sum, { events }) => sum + events, 0)]).toEqual([workers.length, 80]);
    expect(await sql(url, "select pg_relation_size('events')::integer as bytes")).toEqual([{ bytes: 0 }]);
    await service.addEvents(history("late", "x", "LS"));
    expect(await histories(service)).toBe(41);
    await service.stop();
    await drop();
  },
);
