import { execFileSync } from "node:child_process";
import { appendFileSync, chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { createApiKey, listApiKeys, revokeApiKey } from "../../src/store/access/api-keys.js";
import { upsertUsers } from "../../src/store/catalog/upsert-catalog.js";
import { openStore } from "../../src/store/db/store.js";
import { eraseUser } from "../../src/store/erasure/erase-user.js";
import { IS_ROOT } from "../../src/store/local/data-folder.js";
import { requirePrograms } from "../../src/store/local/programs.js";
import { useFolders } from "../support/command.js";
import { sql } from "../support/database.js";

let original;
// Before the folders' own hook, which removes the cluster.
afterAll(() => original.close());
const newFolder = useFolders();
const folder = newFolder();

const AS_BACKED_UP = { users: [{ id: "ann" }], revoked: [null] };
let backup;

function copyOf(source) {
  const parent = newFolder();
  chmodSync(parent, 0o755);
  execFileSync("cp", ["-r", source, join(parent, "copy")], { stdio: "pipe" });
  return join(parent, "copy");
}

async function contentsOf(location) {
  const store = await openStore(location);
  return store
    .read(async (reader) => ({
      users: await reader.rows("select id from users"),
      revoked: (await listApiKeys(reader)).map(({ revokedAt }) => revokedAt),
    }))
    .finally(() => store.close());
}

function run(program, ...options) {
  execFileSync(join(requirePrograms(), program), options, { stdio: "pipe" });
}

beforeAll(async () => {
  original = await openStore({ folder });
  await original.write(async (writer) => {
    await upsertUsers(writer, [{ id: "ann" }]);
    await createApiKey(writer, "ops", "admin");
  });
  backup = { folder: copyOf(folder), dump: join(newFolder(), "reprise.dump") };
  run("pg_dump", "--format=custom", "--schema=reprise_store", `--file=${backup.dump}`, original.url);
  await original.write((writer) => eraseUser(writer, "ann"));
  await original.write((writer) => revokeApiKey(writer, "ops"));
});

test("a copy with another owner, open modes and the pid of a running server opens, with the user and the key back", async () => {
  const copy = copyOf(backup.folder);
  execFileSync("chmod", ["-R", "go+rX", join(copy, "postgres")]);
  expect(await contentsOf({ folder: copy })).toEqual(AS_BACKED_UP);
  expect(await contentsOf({ folder })).toEqual({ users: [], revoked: [expect.anything()] });
});

test("a dump of the schema restores into a new database, with the user and the key back", async () => {
  await sql(original.url, "create database restored");
  const url = Object.assign(new URL(original.url), { pathname: "restored" }).href;
  run("pg_restore", "--no-owner", "--single-transaction", `--dbname=${url}`, backup.dump);
  expect(await contentsOf({ url })).toEqual(AS_BACKED_UP);
});

test("a copy that is not whole says what it lacks, and not what its log said before", async () => {
  const copy = copyOf(backup.folder);
  const data = join(copy, "postgres");
  appendFileSync(join(data, "server.log"), "FATAL:  an old complaint\n");
  rmSync(join(data, "pg_notify"), { recursive: true });
  await expect(openStore({ folder: copy })).rejects.toThrow('could not open directory "pg_notify"');
  rmSync(join(data, "PG_VERSION"));
  await expect(openStore({ folder: copy })).rejects.toThrow("is not a whole store: it has no PG_VERSION");
});

(IS_ROOT ? test : test.skip)("root does not take over another user's store, and says how to", async () => {
  const copy = copyOf(backup.folder);
  execFileSync("chown", ["-R", "4321", copy]);
  await expect(openStore({ folder: copy })).rejects.toThrow(/belongs to the user 4321.*chown -R \d+ /);
});

test("a new local store has a migration that version 0.1.0 refuses", async () => {
  expect(await sql(original.url, "select name from public.migrations")).toEqual([
    { name: "RepriseHasItsOwnSchema1798889000000" },
  ]);
});
