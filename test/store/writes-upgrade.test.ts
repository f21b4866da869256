import { expect, test } from "@jest/globals";
import pg from "pg";
import { MIGRATIONS } from "../../migrations/index.js";
import { openStore } from "../../src/store/db/store.js";
import { EventBatch } from "../../src/store/events/event-batch.js";
import { addEvents } from "../../src/store/events/write-events.js";
import { CITUS_WORKERS, nodeOf, sql } from "../support/database.js";
import { MONDAY, play } from "../support/rows.js";
import { storedEvents } from "../support/stored-events.js";
import { useStores } from "../support/stores.js";

const stores = useStores();

/** A store from when events were keyed by all their fields, and those that gave way had a table of their own. */
async function storeWithRollups() {
  const { url, workers } = await stores.bareDatabase();
  const client = new pg.Client(url);
  await client.connect();
  await client.query(`create schema reprise_store; set search_path = reprise_store; set timezone = 'UTC';
    create table migrations (id serial primary key, timestamp bigint not null, name varchar not null)`);
  for (const Migration of MIGRATIONS.filter(({ name }) => name.slice(-13) < "1798896000000")) {
    await new Migration().up(client as any);
    await client.query("insert into migrations (timestamp, name) values ($1, $2)", [
      Migration.name.slice(-13),
      Migration.name,
    ]);
  }
  await client.query(`
    insert into users (id) values ('ann'), ('bo');
    insert into tracks (id) values ('x'), ('y');
    insert into contexts (id, events) values ('radio', 1), ('removed', 0);
    insert into sources values (3, 'exact', 'a', 3), (4, 'account', 'b', 1);
    insert into events values (1, 1, '2025-01-06', 0, 1, 0, -1, 0), (1, 1, '2025-01-06', 0, 1, 0, -1, 3),
      (1, 2, '2025-01-06', 1, 2, 0, -1, 0), (1, 1, '2025-01-06', 0, 3, 0, -1, 3), (2, 1, '2025-01-06', 0, 4, 0, -1, 0);
    insert into spotify_spans values (1, '2025-01-05', '2025-01-07', 3);
    insert into set_aside_events values (1, 1, '2025-01-06', 0, 5, 0, -1, 4)`);
  await client.end();
  if (CITUS_WORKERS.length === 0) return url;
  await sql(url, "create extension citus");
  await sql(url, "select citus_set_coordinator_host($1, $2)", Object.values(nodeOf(url)));
  for (const worker of workers)
    await sql(url, "select citus_add_node($1, $2)", Object.values(nodeOf(worker)));
  await sql(
    url,
    `select create_distributed_table(table_name::text, 'user_key', shard_count => 4)
     from information_schema.columns where column_name = 'user_key' and table_schema = 'reprise_store';
     select truncate_local_data_after_distributing_table('events');
     update store set distributed = true`,
  );
  return url;
}

test("an upgrade keeps every source's row of events that share a time, and what gave way still does", async () => {
  const url = await storeWithRollups();
  const store = await openStore({ url });
  stores.afterwards(() => store.close());
  const durations = async () => (await storedEvents(store)).map(({ msPlayed }) => msPlayed).sort();
  expect(await durations()).toEqual([1, 2, 3, 4]);
  expect(await sql(url, "table lesser_users")).toEqual([{ user_key: 1 }]);
  expect(await sql(url, "select id from contexts")).toEqual([{ id: "radio" }]);

  const batch = EventBatch.of([1, 3, 6].map((msPlayed) => play("ann", "x", MONDAY, { msPlayed })));
  expect(await store.write((writer) => addEvents(writer, batch))).toEqual({
    stored: 1,
    duplicates: 2,
    erased: 0,
  });
  await sql(url, "delete from spotify_spans");
  expect(await durations()).toEqual([1, 2, 3, 4, 5, 6]);
});
