import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "@jest/globals";
import pg from "pg";
import { LOCKS } from "../../src/store/db/locks.js";
import { start } from "../support/command.js";
import { sql } from "../support/database.js";
import { usePostgres } from "../support/postgres-server.js";
import { useStores } from "../support/stores.js";

const postgres = usePostgres();
const stores = useStores();

const WAIT_MS = 2000;
/** A busy machine runs timers late. */
const LATEST_MS = 1.5 * WAIT_MS;
const ENV = { REPRISE_MAX_WAIT_SECONDS: String(WAIT_MS / 1000) };
const TRACKS = "{ tracks { totalCount } }";
const UPSERT = 'mutation { upsertUsers(users: [{id: "a"}]) { stored } }';

const url = () => postgres.urlOf("postgres");
const newServer = () => stores.serverOn({ url: url() }, ENV);
const health = async ({ server }) => (await fetch(`${server.url}/health`)).status;

async function post({ server }, query) {
  const headers = { "content-type": "application/json" };
  const response = await fetch(`${server.url}/graphql`, {
    method: "POST",
    headers,
    body: JSON.stringify({ query }),
  });
  return { status: response.status, code: (await response.json()).errors?.[0].extensions.code };
}

async function until(holds) {
  while (!(await holds())) await sleep(20);
}

/** Another program's transaction, which lasts until the function returned is called. */
async function holding(statement) {
  const client = new pg.Client({ connectionString: url(), application_name: "psql" });
  await client.connect();
  await client.query(`begin; ${statement}`);
  stores.afterwards(() => client.end());
  return () => client.end();
}

async function waitingForLocks() {
  return (await sql(url(), "select from pg_stat_activity where wait_event_type = 'Lock'")).length;
}

test("while PostgreSQL is paused every request is refused within the wait, and afterwards served", async () => {
  const service = await newServer();
  const release = await holding("lock table reprise_store.tracks");
  const underWay = post(service, TRACKS);
  await until(waitingForLocks);

  await postgres.whilePaused(async () => {
    const pausedAt = Date.now();
    const first = health(service);
    await sleep(100);
    const later = [health(service), post(service, TRACKS), post(service, UPSERT)];
    const refused = { status: 503, code: "STORE_UNAVAILABLE" };
    expect(await Promise.all([first, ...later])).toEqual([503, 503, refused, refused]);
    expect(await underWay).toEqual(refused);
    expect(Date.now() - pausedAt).toBeLessThan(LATEST_MS);
  });

  await release();
  await until(async () => (await health(service)) === 200);
  expect(await post(service, TRACKS)).toEqual({ status: 200 });
});

test("pooled connections that have stopped are all replaced after the first is found", async () => {
  const service = await newServer();
  await Promise.all([1, 2, 3].map(() => service.store.read((reader) => reader.run("select pg_sleep(0.1)"))));
  const twice = async () => [await health(service), await health(service)];
  expect(await postgres.whilePaused(twice, { postmaster: false })).toEqual([503, 200]);
});

test("a paused replica costs a request less than the wait, and the primary answers", async () => {
  const { url: primary } = await stores.bareDatabase();
  const service = await stores.serverOn({ url: primary, replicaUrl: url() }, ENV);
  await postgres.whilePaused(async () => {
    const askedAt = Date.now();
    expect(await post(service, TRACKS)).toEqual({ status: 200 });
    expect(Date.now() - askedAt).toBeLessThan(WAIT_MS);
  });
});

test("a statement that is only long, and a process that is only busy, are not cut", async () => {
  const { store } = await stores.serverOn({ url: url() }, { REPRISE_MAX_WAIT_SECONDS: "1" });
  const long = store.write((writer) => writer.run("select pg_sleep(3)"));
  await sleep(100);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1200);
  expect(await long).toBe(1);
});

test("a server's write gives up on a lock, and a command says what it waits for", async () => {
  const service = await newServer();
  const release = await holding("lock table reprise_store.store in exclusive mode");
  const command = start(["rebuild"], { env: { ...ENV, DATABASE_URL: url() } });

  expect(await service.error(UPSERT)).toEqual({
    code: "STORE_UNAVAILABLE",
    message: expect.stringMatching(/held a lock .* it is safe to retry\.$/),
  });
  await until(() => command.printed.stderr);
  await release();
  expect(await command.done).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/^Waiting for a lock that is held by psql \(PostgreSQL's process \d+\)/),
  });
  expect(await post(service, UPSERT)).toEqual({ status: 200 });
});

test("a write's waits for several locks share one deadline", async () => {
  const { store } = await newServer();
  for (const bucket of [1, 2, 3]) {
    const release = await holding(`select pg_advisory_xact_lock(${LOCKS.userBucket}, ${bucket})`);
    setTimeout(release, bucket * 0.7 * WAIT_MS).unref();
  }
  await expect(store.write((writer) => writer.lockUsers("everyone"))).rejects.toThrow("held a lock");
});

test("after a failover a write is refused as retryable, and the retry reaches the new primary", async () => {
  // Sessions keep the default that they began with, so the pooled ones stand for those to the old primary.
  await sql(url(), "create database failover");
  const failover = postgres.urlOf("failover");
  await stores.serverOn({ url: failover });
  await sql(url(), "alter database failover set default_transaction_read_only = on");
  const service = await stores.serverOn({ url: failover });
  await Promise.all([1, 2, 3].map(() => service.store.read((reader) => reader.run("select pg_sleep(0.1)"))));
  await sql(url(), "alter database failover reset default_transaction_read_only");

  expect(await service.error(UPSERT)).toEqual({
    code: "STORE_UNAVAILABLE",
    message: expect.stringMatching(/^The database is read-only, so nothing was stored/),
  });
  expect(await service.data(UPSERT)).toEqual({ upsertUsers: { stored: 1 } });
});
