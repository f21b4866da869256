import { chmodSync, existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { MIGRATIONS } from "../../migrations/index.js";
import { openStore } from "../../src/store/db/store.js";
import { reprise, serve, useFolders } from "../support/command.js";
import { createDatabase, sql } from "../support/database.js";

const newFolder = useFolders();

test("stores that open together run each migration once", async () => {
  const { url, drop } = await createDatabase({ distributed: false });
  const stores = await Promise.all([1, 2, 3, 4].map(() => openStore({ url })));
  await Promise.all(stores.map((store) => store.close()));
  expect(await sql(url, "select name from migrations order by id")).toEqual(
    MIGRATIONS.map(({ name }) => ({ name })),
  );
  await drop();
});

test("a store that is newer than the code is refused", async () => {
  const { url, drop } = await createDatabase({ distributed: false });
  await (await openStore({ url })).close();
  await sql(url, "insert into migrations (timestamp, name) values (9999999999999, 'Future9999999999999')");
  await expect(openStore({ url })).rejects.toMatchObject({
    code: "STORE_TOO_NEW",
    message: expect.stringContaining("Future"),
  });
  await drop();
});

test("a database that cannot be reached is one clear message, without its password", async () => {
  const env = { DATABASE_URL: `postgresql://me:secret@localhost/none?host=${newFolder()}` };
  expect(await reprise(["rebuild"], { env })).toEqual({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(/^reprise: Cannot open the store: connect ENOENT [^\n:]*\n$/),
  });
});

test("commands that start together share one private cluster, and the last to leave stops it", async () => {
  const folder = newFolder();
  const env = { REPRISE_DATA_DIR: folder };
  const pidFile = join(folder, "postgres/postmaster.pid");
  const [server, ...others] = await Promise.all([
    serve(["serve"], { env }),
    reprise(["rebuild"], { env }),
    reprise(["rebuild"], { env }),
  ]);

  expect(others.map(({ code, stderr }) => [code, stderr])).toEqual([
    [0, ""],
    [0, ""],
  ]);
  expect((await fetch(`${server.url}/health`)).status).toBe(200);
  expect(statSync(join(folder, "postgres")).mode & 0o777).toBe(0o700);
  const listenAddress = readFileSync(pidFile, "utf8").split("\n")[5];
  expect(listenAddress).toBe("");
  expect((await server.stop()).code).toBe(0);
  expect(existsSync(pidFile)).toBe(false);
});

test("a folder whose path is too long for a socket, or has spaces, still holds a store", async () => {
  const parent = newFolder();
  chmodSync(parent, 0o755);
  expect(
    await reprise(["rebuild"], { env: { REPRISE_DATA_DIR: join(parent, `${"long ".repeat(20)}é`) } }),
  ).toMatchObject({ code: 0, stderr: "" });
});
