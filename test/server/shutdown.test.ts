import { once } from "node:events";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, beforeAll, expect, test } from "@jest/globals";
import pg from "pg";
import { serve } from "../support/command.js";
import { sql } from "../support/database.js";
import { useService } from "../support/service.js";

/** An answer of 20 MB, which is more than a socket's buffers hold. */
const LARGE = `{ track(id: "t") { ${Array.from({ length: 200 }, (_, n) => `a${n}: attributes`).join(" ")} } }`;

const service = useService();
beforeAll(() => {
  const attributes = Object.fromEntries(Array.from({ length: 10 }, (_, n) => [n, "x".repeat(10_000)]));
  return service.addTracks([{ id: "t", attributes }]);
});

const cleanUps = [];
afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

async function start(seconds) {
  const env = { DATABASE_URL: service.database.url, REPRISE_MAX_SHUTDOWN_SECONDS: String(seconds) };
  const server = await serve(["serve"], { env });
  cleanUps.push(() => server.child.kill("SIGKILL"));
  return {
    url: server.url,
    /** Its exit code, or "running" if it has not ended five seconds later. */
    stop: () =>
      Promise.race([server.stop().then(({ code }) => code), sleep(5000, "running", { ref: false })]),

    /** Sends a request on a connection that is kept alive, but for its last `withheld` bytes. */
    send(query, withheld = 0) {
      const body = JSON.stringify({ query });
      const head = `POST /graphql HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\ncontent-length: ${body.length}`;
      const socket = connect(Number(new URL(server.url).port), "127.0.0.1").on("error", () => undefined);
      socket.write(`${head}\r\n\r\n${body.slice(0, body.length - withheld)}`);
      cleanUps.push(() => socket.destroy());
      return socket;
    },
  };
}

/** Holds up whatever uses the users table. */
async function lockUsers() {
  const client = new pg.Client(service.database.url);
  await client.connect();
  await client.query("begin; lock table users");
  cleanUps.push(() => client.end());
  const blocked =
    "select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'";
  return {
    async untilBlocked() {
      while ((await sql(service.database.url, blocked)).length === 0) await sleep(20);
    },
    release: () => client.query("rollback"),
  };
}

test("on SIGTERM, requests under way finish, new ones are refused, and kept-alive connections hold nothing up", async () => {
  const server = await start(60);
  const [idle, slowReader] = [server.send("{ __typename }"), server.send(LARGE)];
  await Promise.all([once(idle, "data"), once(slowReader, "readable")]);
  const lock = await lockUsers();
  const heldUp = server.send("{ users { totalCount } }");
  await lock.untilBlocked();

  const stopped = server.stop();
  await sleep(300);
  expect((await fetch(`${server.url}/health`)).status).toBe(503);
  await lock.release();
  const [small, large] = await Promise.all([text(heldUp), text(slowReader)]);
  expect(small).toContain('{"data":{"users":{"totalCount":0}}}');
  expect(Object.keys(JSON.parse(large.split("\r\n\r\n")[1]).data.track)).toHaveLength(200);
  expect(await stopped).toBe(0);
});

test("a stalled upload, a client that does not read and a blocked write all end at the deadline", async () => {
  const server = await start(1);
  server.send("{ __typename }", 5);
  await once(server.send(LARGE), "readable");
  const lock = await lockUsers();
  server.send(`mutation { upsertUsers(users: [{id: "late"}]) { stored } }`);
  await lock.untilBlocked();

  expect(await server.stop()).toBe(0);
  await lock.release();
  expect(await service.data(`{ user(id: "late") { id } }`)).toEqual({ user: null });
});
