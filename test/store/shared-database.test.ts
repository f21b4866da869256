import { randomUUID } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { TABLES } from "../../migrations/index.js";
import { exportStore } from "../../src/export/export-store.js";
import { distribute } from "../../src/store/db/migrating/distribute.js";
import { openStore } from "../../src/store/db/store.js";
import { useFolders } from "../support/command.js";
import { CITUS_WORKERS, nodeOf, sql } from "../support/database.js";
import { addNeighbour, tablesIn } from "../support/neighbour.js";
import { history, MONDAY, WEEK } from "../support/rows.js";
import { useStores } from "../support/stores.js";

const stores = useStores();
const newFolder = useFolders();
const EVENTS = "{ overview { events } }";
const UPSERT = 'mutation { upsertUsers(users: [{id: "new"}]) { stored } }';

const nameOf = (url) => new URL(url).pathname.slice(1);

/** A database, and its URL for a new role that has no rights in it. */
async function databaseAndRole() {
  const role = `reprise_test_${randomUUID().slice(0, 8)}`;
  await sql(process.env.TEST_DATABASE_URL, `create role ${role} login password 'test'`);
  stores.afterwards(() => sql(process.env.TEST_DATABASE_URL, `drop role ${role}`));
  const { url } = await stores.bareDatabase();
  return { url, role, asRole: Object.assign(new URL(url), { username: role, password: "test" }).href };
}

test("another application's tables are not touched by erasure, export or clearing", async () => {
  const { url } = await stores.bareDatabase();
  const isWhole = await addNeighbour(url);
  const service = await stores.serverOn({ url });
  await sql(url, "create table reprise_store.notes as select 1 as user_key");
  await service.addEvents([...history("a", "x", "LS"), ...history("b", "x", "L")]);

  expect(await service.data('mutation { eraseUser(id: "a") }')).toEqual({ eraseUser: true });
  const folder = join(newFolder(), "export");
  const files = await exportStore(service.store, folder);
  expect(readdirSync(folder)).toHaveLength(files.length);
  expect(files.filter(({ name }) => /-(users|events)\./.test(name)).map(({ rows }) => rows)).toEqual([1, 1]);
  await service.store.clear();

  expect(await service.data(EVENTS)).toEqual({ overview: { events: 0 } });
  expect([await isWhole(), await sql(url, "table reprise_store.notes")]).toEqual([true, [{ user_key: 1 }]]);
  expect(await tablesIn(url, "public")).toEqual(["events", "migrations", "orders", "store", "users"]);
  expect(await tablesIn(url, "reprise_store")).toEqual([...TABLES, "migrations", "notes"].sort());
  // The other application may log in as the same role.
  const theirPath = "select current_schemas(false)::text as path from set_config('search_path', null, false)";
  expect(await sql(url, theirPath)).toEqual([{ path: "{public}" }]);
});

(CITUS_WORKERS.length > 0 ? test : test.skip)("nor by distributing", async () => {
  const { url, workers } = await stores.bareDatabase();
  const isWhole = await addNeighbour(url);
  const { store } = await stores.serverOn({ url });
  await distribute(store, { coordinator: nodeOf(url), workers: workers.map(nodeOf), shards: 2 });
  const schemas =
    "select distinct relnamespace::regnamespace::text as name from pg_dist_partition join pg_class on oid = logicalrelid";
  expect([await sql(url, schemas), await isWhole()]).toEqual([[{ name: "reprise_store" }], true]);
});

test("a role that may not create a schema is given the statement, which is then enough", async () => {
  const { url, role, asRole } = await databaseAndRole();
  const statement = `create schema "reprise_store" authorization ${role};`;
  await expect(openStore({ url: asRole })).rejects.toThrow(`Have the database's owner run: ${statement}`);
  await sql(url, statement);
  expect(await (await stores.serverOn({ url: asRole })).data(UPSERT)).toEqual({ upsertUsers: { stored: 1 } });
});

test("a role that may only read opens a current store and queries it, and is told why it cannot write", async () => {
  const { url, role, asRole } = await databaseAndRole();
  await (await stores.serverOn({ url })).addEvents(history("a", "x", "LS"));
  await sql(url, `grant usage on schema reprise_store to ${role}`);
  await sql(url, `grant select on all tables in schema reprise_store to ${role}`);

  const reader = await stores.serverOn({ url: asRole });
  expect(await reader.data(EVENTS)).toEqual({ overview: { events: 2 } });
  expect(await reader.error(UPSERT)).toEqual({
    code: "STORE_DENIED",
    message: expect.stringMatching(
      /^The database refused Reprise's role: permission denied for table users\./,
    ),
  });

  await sql(url, `alter role ${role} set default_transaction_read_only = on`);
  expect(await (await stores.serverOn({ url: asRole })).data(EVENTS)).toEqual({ overview: { events: 2 } });
  await sql(url, "delete from migrations where id = (select max(id) from migrations)");
  await expect(openStore({ url: asRole })).rejects.toThrow("The store must be created or upgraded");
});

const ODD_DEFAULTS = {
  datestyle: "SQL, DMY",
  intervalstyle: "sql_standard",
  timezone: "Pacific/Chatham",
  bytea_output: "escape",
  extra_float_digits: "-10",
  client_encoding: "LATIN1",
  standard_conforming_strings: "off",
  array_nulls: "off",
  default_transaction_isolation: "serializable",
  search_path: "nowhere",
  statement_timeout: "500ms",
  lock_timeout: "1ms",
  idle_in_transaction_session_timeout: "500ms",
};

async function oddDatabase() {
  const { url } = await stores.bareDatabase();
  const changes = Object.entries(ODD_DEFAULTS).map(
    ([name, value]) => `alter database ${nameOf(url)} set ${name} = '${value}'`,
  );
  await sql(url, changes.join(";"));
  return url;
}

test("a database's own defaults change no answer", async () => {
  const answers = [];
  for (const url of [(await stores.bareDatabase()).url, await oddDatabase()]) {
    const service = await stores.serverOn({ url });
    await service.addTracks([
      {
        id: "é\\🎵",
        releaseDate: "1969-09-26",
        acousticness: 0.1 + 0.2,
        danceability: 0,
        energy: 1,
        valence: 1,
      },
    ]);
    await service.addEvents(
      [0, 1, 2].flatMap((week) => history("a", "é\\🎵", "LSL", { start: MONDAY + week * WEEK })),
    );
    answers.push(
      await service.data(`{
        overview { firstEventAt lastEventAt }
        tracks { nodes { id title releaseDate audioFeatures { acousticness } } }
        exposureCurve(range: { last: 3 }) { points { trials listens } }
      }`),
    );
  }
  expect(answers[1]).toEqual(answers[0]);
  expect(answers[1].overview.firstEventAt).toBe("2025-01-06T00:00:00.000Z");
});

test("a write inherits neither time limits nor the level of isolation", async () => {
  const { store } = await stores.serverOn({ url: await oddDatabase() });
  const settings = await store.write(async (writer) => {
    await writer.run("select pg_sleep(0.6)");
    await new Promise((resolve) => setTimeout(resolve, 600));
    return writer.row(
      "select current_setting('transaction_isolation') as isolation, current_setting('lock_timeout') as locks, interval '1 day'::text as day",
    );
  });
  expect(settings).toEqual({ isolation: "read committed", locks: "10s", day: "1 day" });
});
