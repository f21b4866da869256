import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "@jest/globals";
import { Random } from "../../src/runtime/random.js";
import { openStore } from "../../src/store/db/store.js";
import { serve, start, useFolders } from "../support/command.js";
import { HOUR, MONDAY } from "../support/rows.js";

/** `KILLS=50 npm test -- kills` is the long run. */
const KILLS = Number(process.env.KILLS ?? 4);
const USERS = 200;
const WRITERS = 3;
/** More than the write path takes at a time, so that a kill can fall between two parts of one file. */
const FILE_ROWS = 26_000;
const OWN_EVENTS = 10;

const newFolder = useFolders();
const random = new Random(Number(process.env.KILLS_SEED ?? 1));

/** One of 20,000 events that all writers send. Its duration is its number, and every other one has an id. */
function sharedEvent(number) {
  const timestamp = new Date(MONDAY + (number % 997) * HOUR).toISOString();
  const id = number % 2 === 0 ? `shared-${number}` : null;
  return { userId: `u${number % USERS}`, trackId: `t${number % 7}`, timestamp, msPlayed: number, id };
}

/** Events that only one batch or file holds, which has their context as its name. Each has that as a property too. */
function ownEvents(context, count, serial) {
  return Array.from({ length: count }, (_, at) => ({
    ...sharedEvent(at + serial),
    trackId: `own${serial}-${at % 3}`,
    msPlayed: at * 3,
    context,
    id: at % 2 === 0 ? `${context}-${at}` : null,
    properties: { origin: context },
  }));
}

const asRecord = ({ id, ...event }) => ({ ...event, event_id: id });

function kill(pid) {
  try {
    process.kill(pid, "SIGKILL");
  } catch (error) {
    if (error.code !== "ESRCH") throw error;
  }
}

test(
  `after ${KILLS} kills under load, nothing acknowledged is lost or doubled and nothing is half stored`,
  async () => {
    const [folder, files] = [newFolder(), newFolder()];
    const env = { REPRISE_DATA_DIR: folder };
    const acknowledged = { shared: new Set(), contexts: new Set(), stored: 0, batches: 0 };
    const surprises = [];
    let server = await serve(["serve"], { env });
    let importer;
    let [serial, writing, importing] = [0, true, true];

    async function write() {
      while (writing) {
        const context = `batch-${++serial}`;
        const numbers = Array.from({ length: 50 }, () => random.below(20_000));
        const events = [...numbers.map(sharedEvent), ...ownEvents(context, OWN_EVENTS, serial)];
        const query = "mutation ($events: [EventInput!]!) { recordEvents(events: $events) { stored } }";
        const request = {
          method: "POST",
          headers: { "content-type": "application/json" },
          body: JSON.stringify({ query, variables: { events } }),
        };
        const answer: any = await fetch(`${server.url}/graphql`, request)
          .then((response) => response.json())
          .catch(() => ({}));
        surprises.push(
          ...(answer.errors ?? []).filter(({ extensions }) => extensions.code !== "STORE_UNAVAILABLE"),
        );
        if (!answer.data) {
          await sleep(50);
          continue;
        }
        for (const number of numbers) acknowledged.shared.add(number);
        acknowledged.contexts.add(context);
        acknowledged.stored += answer.data.recordEvents.stored;
        acknowledged.batches++;
      }
    }

    async function importFiles() {
      while (importing) {
        const context = `file-${++serial}`;
        const path = join(files, "events.json");
        writeFileSync(path, JSON.stringify(ownEvents(context, FILE_ROWS, serial).map(asRecord)));
        importer = start(["import", path], { env });
        const { code, stdout, stderr } = await importer.done;
        if (stdout.includes("stored")) {
          acknowledged.contexts.add(context);
          acknowledged.stored += FILE_ROWS;
        }
        if (code === 1 && !/not available|Cannot open the store/.test(stderr)) surprises.push(stderr);
      }
    }

    function killPostgres(withChildren) {
      const pid = parseInt(readFileSync(join(folder, "postgres/postmaster.pid"), "utf8"));
      const children = withChildren
        ? (spawnSync("pgrep", ["-P", `${pid}`], { encoding: "utf8" }).stdout.match(/\d+/g) ?? [])
        : [];
      [pid, ...children.map(Number)].forEach(kill);
    }

    /** More answers than can have been on their way already. */
    async function recovery() {
      const wanted = acknowledged.batches + WRITERS + 1;
      for (const givingUp = Date.now() + 60_000; acknowledged.batches < wanted;) {
        if (Date.now() > givingUp) throw new Error("The server did not recover.");
        expect([server.child.exitCode, surprises]).toEqual([null, []]);
        await sleep(20);
      }
    }

    const writers = Array.from({ length: WRITERS }, write);
    const imports = importFiles();
    const victims = [
      () => importer.child.kill("SIGKILL"),
      async () => (server.child.kill("SIGKILL"), (server = await serve(["serve"], { env }))),
      () => killPostgres(random.chance(0.5)),
    ];
    try {
      await recovery();
      for (let kills = 1; kills < KILLS; kills++) {
        await sleep(random.below(3000));
        await victims[kills % victims.length]();
        await recovery();
      }
      // An importer would start the database too, so the server is left alone for the last kill.
      importing = false;
      await imports;
      killPostgres(true);
      await recovery();
    } finally {
      writing = importing = false;
      await Promise.all([...writers, imports]);
      await server.stop();
    }

    const store = await openStore({ folder });
    try {
      const rows = (sql) => store.read((reader) => reader.rows<any>(sql));
      const contexts = await rows(
        "select c.id, count(*) from events join contexts c on key = context_key group by 1",
      );
      const shared = (await rows("select ms_played from events where context_key = 0")).map(
        (row) => row.ms_played,
      );
      const [held, heldShared] = [new Set(contexts.map(({ id }) => id)), new Set(shared)];
      expect({
        surprises,
        lost: [
          ...[...acknowledged.contexts].filter((id) => !held.has(id)),
          ...[...acknowledged.shared].filter((number) => !heldShared.has(number)),
        ],
        doubled: shared.length - heldShared.size,
        halfStored: contexts.filter(
          ({ id, count }) => count !== (id.startsWith("file") ? FILE_ROWS : OWN_EVENTS),
        ),
      }).toEqual({ surprises: [], lost: [], doubled: 0, halfStored: [] });
      expect(acknowledged.stored).toBeLessThanOrEqual((await rows("select count(*) from events"))[0].count);

      const strays = await rows(
        `select count(*) from events where not exists (select from users where key = user_key)
           or not exists (select from tracks where key = track_key)
         union all select count(*) from tracks where not exists (select from events where track_key = key)`,
      );
      expect(strays).toEqual([{ count: 0 }, { count: 0 }]);
      const origins = await rows(
        `select v.value as id, count(e.at) as count from property_values v
         full join (select * from events where context_key <> 0) e on substring(properties from 2) = int4send(key) group by 1`,
      );
      expect(new Set(origins)).toEqual(new Set(contexts));
      if (process.env.KILLS)
        console.log({
          ...acknowledged,
          shared: acknowledged.shared.size,
          contexts: acknowledged.contexts.size,
          held: held.size,
          sent: serial,
        });
    } finally {
      await store.close();
    }
  },
  120_000 + KILLS * 30_000,
);
