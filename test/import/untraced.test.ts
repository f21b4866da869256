import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test } from "@jest/globals";
import { MIGRATIONS } from "../../migrations/index.js";
import { checkFirstReading } from "../../src/import/checks/first-reading.js";
import { importFile } from "../../src/import/import-file.js";
import { EventTally } from "../../src/import/intake/event-tally.js";
import { openStore } from "../../src/store/db/store.js";
import { pastImports } from "../../src/store/events/sources/past-imports.js";
import { useFolders } from "../support/command.js";
import { createDatabase, sql } from "../support/database.js";
import { DAY, play } from "../support/rows.js";
import { storedEvents } from "../support/stored-events.js";
import { accountRow, extendedRow } from "./importer.js";

const newFolder = useFolders();

/** For each test, a store with the tables of 0.1.0 and the rows that `inserts` gives, which is then upgraded. */
function useUpgradedStore(inserts) {
  let database;
  const upgraded = {
    store: undefined,
    /** In seconds. Each play of these tests has its own. */
    durations: async () => (await storedEvents(upgraded.store)).map(({ msPlayed }) => msPlayed / 1000).sort(),
    async import(name, content, options = {}) {
      const path = join(newFolder(), name);
      writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
      const { parts, problems } = await importFile(upgraded.store, path, options);
      return parts.at(0) ?? problems[0];
    },
    remove: (name, content, options = {}) => upgraded.import(name, content, { ...options, remove: true }),
  };
  beforeEach(async () => {
    database = await createDatabase({ bare: true });
    const released = MIGRATIONS.slice(0, 6).map((Migration) => [
      new Migration()["sql"],
      `insert into migrations (timestamp, name) values (${Migration.name.slice(-13)}, '${Migration.name}')`,
    ]);
    const setUp = [
      "set search_path = public; set timezone = 'UTC'",
      "create table migrations (id serial primary key, timestamp bigint not null, name varchar not null)",
      ...released.flat(),
      "insert into users (id) values ('me'); insert into tracks (id) values ('Band - Song')",
      inserts,
    ];
    await sql(database.url, setUp.join(";"));
    upgraded.store = await openStore({ url: database.url });
  });
  afterEach(async () => {
    await upgraded.store.close();
    await database.drop();
  });
  return upgraded;
}

const LIST = "insert into imports (file, kind, removed, options, read, stored, present, left_out) values";

/** Play n is on January n, and lasts n seconds. */
const fileOf = (...days) =>
  ["user_id,track_id,timestamp,ms_played", ...days.map((n) => `me,Band - Song,2024-01-0${n},${n}000`)].join(
    "\n",
  );

describe("events that 0.1.0 stored", () => {
  const upgraded = useUpgradedStore(`
    insert into events select 1, 1, date '2023-12-31' + n, 0, 1000 * n, 0, -1 from generate_series(1, 8) as n;
    ${LIST} ('first.csv', 'events', false, '', 2, 2, 0, '{}'),
            ('second.csv', 'events', false, '', 2, 1, 1, '{}'),
            ('in/alone.csv', 'events', false, '--timezone UTC --map Played at=timestamp', 3, 3, 0, '{}'),
            ('in/alone.csv', 'events', false, '--timezone UTC --map Played at=timestamp', 3, 0, 3, '{}')`);
  const ALONE = fileOf(4, 5, 6).replace("timestamp", "Played at");
  const OPTIONS = { map: [["Played at", "timestamp"]], timezone: "UTC" };

  test("are all kept, with the options of their imports", async () => {
    expect(await upgraded.durations()).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
    expect((await upgraded.store.read(pastImports)).map(({ options }) => options).slice(1, 3)).toEqual([
      [],
      ["--timezone UTC", "--map Played at=timestamp"],
    ]);
  });

  test.each([
    ["first.csv", fileOf(1, 2), "second.csv, which came later, may have some of them too"],
    ["second.csv", fileOf(2, 3), "may have been in the store before this file was imported"],
    ["live.csv", fileOf(7, 8), "lists no single import of that time with this name"],
    ["first.csv", fileOf(8, 9), "is not read as the listed one of its name was"],
  ])("are not removed with %s where the list leaves a doubt", async (name, content, cause) => {
    expect(await upgraded.remove(name, content)).toContain(cause);
    expect(await upgraded.durations()).toHaveLength(8);
  });

  test("stay when a file that was imported since is undone", async () => {
    await upgraded.import("new.csv", fileOf(8, 9));
    expect(await upgraded.remove("new.csv", fileOf(8, 9))).toMatchObject({ stored: 1 });
    expect(await upgraded.durations()).toHaveLength(8);
  });

  test("go with the one file that brought them, even if it was imported again, unless a newer one holds them", async () => {
    await upgraded.import("newer.csv", fileOf(6));
    expect(await upgraded.import("alone.csv", ALONE, OPTIONS)).toMatchObject({ stored: 0, present: 3 });
    expect(await upgraded.remove("alone.csv", ALONE, OPTIONS)).toMatchObject({ stored: 2 });
    expect(await upgraded.durations()).toEqual([1, 2, 3, 6, 7, 8]);
  });
});

describe("files of one name that 0.1.0 stored", () => {
  const upgraded = useUpgradedStore(`
    insert into events select 1, 1, date '2023-12-31' + n, 0, 1000 * n, 0, -1 from generate_series(1, 9) as n;
    ${LIST} ('monday/plays.csv', 'events', false, '', 2, 2, 0, '{}'),
            ('tuesday/plays.csv', 'events', false, '', 2, 1, 1, '{}'),
            ('wednesday/plays.csv', 'events', false, '', 2, 2, 0, '{}'),
            ('today.csv', 'events', false, '', 2, 2, 0, '{}'),
            ('today.csv', 'events', false, '', 2, 2, 0, '{}')`);

  test.each([
    ["in several folders", "plays.csv", fileOf(2, 3)],
    ["written anew in one place", "today.csv", fileOf(7, 8)],
  ])("%s do not vouch for each other", async (_, name, content) => {
    expect(await upgraded.remove(name, content)).toMatch(/lists no single import.*With --force/);
    expect(await upgraded.durations()).toHaveLength(9);
  });

  test("go when their removal is forced", async () => {
    expect(await upgraded.remove("plays.csv", fileOf(2, 3), { force: true })).toMatchObject({ stored: 2 });
    expect(await upgraded.durations()).toEqual([1, 4, 5, 6, 7, 8, 9]);
  });
});

describe("Spotify's histories that 0.1.0 stored", () => {
  const OF_2018 = [extendedRow("2018-02-01T08:00:01Z", 1000), extendedRow("2018-11-01T08:00:02Z", 2000)];
  const ACCOUNT = [2018, 2022, 2025].map((year, at) => accountRow(`${year}-06-01 08:00`, 4000 + 1000 * at));
  const upgraded = useUpgradedStore(`
    insert into events values (1, 1, '2018-02-01 08:00:00', 0, 1000, 0, -1), (1, 1, '2018-11-01 08:00:00', 0, 2000, 0, -1),
                              (1, 1, '2024-01-01 08:00:00', 0, 3000, 0, -1), (1, 1, '2025-06-01 07:59:54', 0, 6000, 0, -1);
    insert into spotify_spans values (1, '2018-02-01 08:00:01', '2018-11-01 08:00:02'), (1, '2024-01-01 08:00:03', '2024-01-01 08:00:03');
    insert into spotify_account_plays
    values (1, 1, '2018-06-01 08:00', 4000), (1, 1, '2022-06-01 08:00', 5000), (1, 1, '2025-06-01 08:00', 6000);
    ${LIST} ('2018.json', 'spotify-extended', false, '', 2, 2, 0, '{}'),
            ('2024.json', 'spotify-extended', false, '', 1, 1, 0, '{}'),
            ('account.json', 'spotify-account', false, '', 3, 1, 0, '{"covered by the extended history": 2}')`);

  test("get back the account plays between them", async () => {
    expect(await upgraded.durations()).toEqual([1, 2, 3, 5, 6]);
  });

  test("can be undone", async () => {
    expect(await upgraded.remove("2018.json", OF_2018)).toMatchObject({ stored: 2 });
    expect(await upgraded.durations()).toEqual([3, 4, 5, 6]);
    expect(await upgraded.remove("account.json", ACCOUNT)).toMatchObject({ stored: 3 });
    expect(await upgraded.durations()).toEqual([3]);
  });
});

describe("a file whose value and event_id 0.1.0 did not read", () => {
  const upgraded = useUpgradedStore(`
    insert into events select 1, 1, date '2023-12-31' + n, 0, 1000 * n, 0, -1 from generate_series(1, 2) as n;
    ${LIST} ('log.csv', 'events', false, '', 2, 2, 0, '{}')`);
  const LOG = fileOf(1, 2).replace("ms_played", "ms_played,Value,Event ID").replace(/000$/gm, "000,0.5,e");
  const map = [
    ["value", ""],
    ["event_id", ""],
  ];

  test("is refused, as its events would be stored twice", async () => {
    expect(await upgraded.import("log.csv", LOG)).toContain(
      "To read it as it was read then, pass --map value= --map event_id=.",
    );
  });

  test("gets a warning under another name, unless its values are on events that 0.1.0 cannot have stored", async () => {
    const warningOf = (event) => {
      const tally = new EventTally();
      tally.count({ ...event, value: 1 });
      return checkFirstReading(
        upgraded.store,
        { file: "grown.csv", kind: "events", options: [], read: 1 },
        tally,
        {},
      );
    };
    expect(await warningOf(play("me", "t", 0))).toContain("undo this with --remove and pass --map value=");
    expect(await warningOf(play("me", "t", Date.now() + 2 * DAY))).toBeUndefined();
    expect(await warningOf(play("me", "t", 0, { name: "purchase" }))).toBeUndefined();
  });

  test("changes nothing with the options that the refusal names, and can be removed with them", async () => {
    expect(await upgraded.import("log.csv", LOG, { map })).toMatchObject({ stored: 0, present: 2 });
    expect(await upgraded.remove("log.csv", LOG, { map })).toMatchObject({ stored: 2 });
    expect(await upgraded.durations()).toEqual([]);
  });
});
