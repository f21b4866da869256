import { execFileSync } from "node:child_process";
import { chmodSync, chownSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "@jest/globals";
import { Pool } from "../../src/store/db/connections/pool.js";
import { Replica } from "../../src/store/db/connections/replica.js";
import { clusterAccount } from "../../src/store/local/account.js";
import { sql } from "../support/database.js";
import { usePostgres } from "../support/postgres-server.js";
import { withEnv } from "../support/stores.js";

/** A certificate for "localhost" that signs itself. */
function certify(folder, name) {
  const [key, certificate] = ["key", "crt"].map((ending) => join(folder, `${name}.${ending}`));
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=localhost";
  execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", certificate], { stdio: "pipe" });
  chmodSync(key, 0o600);
  const account = clusterAccount();
  if (account) chownSync(key, account.uid, account.gid);
}

const server = usePostgres(({ data, set }) => {
  certify(data, "server");
  certify(data, "stranger");
  set("ssl = on");
  const rules = ["host postgres all", "hostssl tls_only all", "hostnossl plain_only all"];
  writeFileSync(join(data, "pg_hba.conf"), rules.map((rule) => `${rule} 127.0.0.1/32 trust\n`).join(""));
});

beforeAll(async () => {
  for (const name of ["tls_only", "plain_only"])
    await sql(server.urlOf("postgres"), `create database ${name}`);
});

/** "TLS", "plain", or why the connection failed. */
async function outcomeOf(address, env = {}) {
  const [host, rest] = address.replaceAll("DATA", server.data).split(/\/(.*)/);
  const url = `postgresql://reprise@${host}:${server.port}/${rest}`;
  let pool;
  try {
    pool = await withEnv(env, () => new Pool(url, { waitMs: 10_000, patient: false }));
    await pool.open();
    const { client } = await pool.connect();
    const { rows } = await client.query("select ssl from pg_stat_ssl where pid = pg_backend_pid()");
    return rows[0].ssl ? "TLS" : "plain";
  } catch (error) {
    return error.message;
  } finally {
    await pool?.close();
  }
}

// The outcomes follow "SSL Support" in libpq's manual.
test.each([
  ["127.0.0.1/postgres", /^TLS$/],
  ["127.0.0.1/plain_only", /^plain$/],
  ["127.0.0.1/postgres?sslmode=disable", /^plain$/],
  ["127.0.0.1/tls_only?sslmode=disable", /no pg_hba.conf entry/],
  ["127.0.0.1/postgres?sslmode=allow", /^plain$/],
  ["127.0.0.1/tls_only?sslmode=allow", /^TLS$/],
  ["127.0.0.1/postgres?sslmode=prefer&sslrootcert=DATA/stranger.crt", /^plain$/],
  ["127.0.0.1/postgres?sslmode=require", /^TLS$/],
  ["127.0.0.1/postgres?ssl=true", /^TLS$/],
  ["127.0.0.1/plain_only?sslmode=require", /no pg_hba.conf entry/],
  ["127.0.0.1/postgres?sslmode=require&sslrootcert=DATA/server.crt", /^TLS$/],
  ["127.0.0.1/postgres?sslmode=require&sslrootcert=DATA/stranger.crt", /self.signed certificate/],
  ["127.0.0.1/postgres?sslmode=verify-ca&sslrootcert=DATA/server.crt", /^TLS$/],
  ["127.0.0.1/postgres?sslmode=verify-ca", /needs a root certificate/],
  ["localhost/postgres?sslmode=verify-full&sslrootcert=DATA/server.crt", /^TLS$/],
  ["127.0.0.1/postgres?sslmode=verify-full&sslrootcert=DATA/server.crt", /does not match/],
  ["localhost/postgres?sslmode=verify-full", /self.signed certificate/],
  ["localhost/postgres?sslrootcert=system", /self.signed certificate/],
  [
    "localhost/postgres?sslmode=require&sslrootcert=/none.crt",
    /^sslrootcert is "\/none.crt"; expected a file/,
  ],
  ["localhost/postgres?sslmode=required", /^sslmode is "required"; expected one of/],
])("%s gives %s", async (address, outcome) => {
  expect(await outcomeOf(address)).toMatch(outcome);
});

test("PGSSLMODE and PGSSLROOTCERT apply where the URL is silent", async () => {
  const env = { PGSSLMODE: "verify-ca", PGSSLROOTCERT: join(server.data, "stranger.crt") };
  expect(await outcomeOf("127.0.0.1/postgres", env)).toMatch(/self.signed certificate/);
  expect(await outcomeOf("127.0.0.1/postgres?sslrootcert=DATA/server.crt", env)).toBe("TLS");
  expect(await outcomeOf("127.0.0.1/postgres?sslmode=disable", env)).toBe("plain");
});

test("a replica's URL is read in the same way", async () => {
  const replica = new Replica(server.urlOf("postgres"), 10_000);
  await replica.connectAt(0);
  const connections = await sql(
    server.urlOf("postgres"),
    "select distinct ssl from pg_stat_ssl join pg_stat_activity using (pid) where application_name = 'reprise'",
  );
  await replica.close();
  expect(connections).toEqual([{ ssl: true }]);
});

async function restartWith(setting) {
  server.set(setting);
  await server.cluster.stop();
  await server.cluster.start();
}

test("a server without TLS is used by default, and refused by require", async () => {
  await restartWith("ssl = off");
  try {
    expect(await outcomeOf("127.0.0.1/postgres")).toBe("plain");
    expect(await outcomeOf("127.0.0.1/none")).toMatch(/no pg_hba.conf entry/);
    expect(await outcomeOf("127.0.0.1/postgres?sslmode=require")).toMatch(/does not support SSL/);
  } finally {
    await restartWith("ssl = on");
  }
});
