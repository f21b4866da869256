import { randomUUID } from "node:crypto";
import pg from "pg";
import { distribute } from "../../src/store/db/migrating/distribute.js";
import { DEFAULT_SCHEMA } from "../../src/store/db/schema.js";
import { openStore } from "../../src/store/db/store.js";

/** The rows of a statement, in which a bare name is a table of the store. */
export async function sql(url, text, parameters = []) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    await client.query(`set search_path = ${DEFAULT_SCHEMA}`);
    return (await client.query(text, parameters)).rows;
  } finally {
    await client.end();
  }
}

/** The URLs of Citus workers, if TEST_DATABASE_URL is their coordinator. */
export const CITUS_WORKERS = process.env.TEST_CITUS_WORKERS?.split(",") ?? [];

export function nodeOf(url) {
  const { hostname, port } = new URL(url);
  return { host: hostname, port: Number(port) };
}

/**
 * A new, empty database on the tests' server. On Citus it is on the workers too, and is distributed. Its search
 * path leads to the store, for a test's own connections. A `bare` one has the usual path, and nothing in it.
 */
export async function createDatabase({ bare = false, distributed = !bare } = {}) {
  const servers = [process.env.TEST_DATABASE_URL, ...CITUS_WORKERS];
  const name = `reprise_test_${randomUUID().replaceAll("-", "")}`;
  const onEach = (statement) => Promise.all(servers.map((server) => sql(server, statement)));
  await onEach(`create database ${name}`);
  if (!bare) await sql(servers[0], `alter database ${name} set search_path = ${DEFAULT_SCHEMA}`);
  const [url, ...workers] = servers.map((server) => Object.assign(new URL(server), { pathname: name }).href);
  await Promise.all(workers.map((worker) => sql(worker, "create extension citus")));
  if (distributed && workers.length > 0) {
    // Citus copies the role to each worker that it adds, and fails if two test files make it do so at once.
    const turn = new pg.Client(servers[0]);
    await turn.connect();
    await turn.query("select pg_advisory_lock(1)");
    const store = await openStore({ url });
    await distribute(store, { coordinator: nodeOf(url), workers: workers.map(nodeOf), shards: 4 }).finally(
      () => Promise.all([store.close(), turn.end()]),
    );
  }
  return { url, workers, drop: () => onEach(`drop database ${name} with (force)`) };
}
