import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "@jest/globals";
import { reprise } from "../support/command.js";
import { bearer } from "../support/public-key.js";
import { history } from "../support/rows.js";
import { useService } from "../support/service.js";

const [source, open, closed] = [useService(), useService(), useService()];
const folder = mkdtempSync(join(tmpdir(), "reprise-restored-"));
afterAll(() => rmSync(folder, { recursive: true }));

const run = (service, ...args) => reprise(args, { env: { DATABASE_URL: service.database.url } });
const OVERVIEW = "{ overview { events } }";

async function copyTo(target, name) {
  await run(source, "export", join(folder, name));
  expect(await run(target, "import", join(folder, name))).toMatchObject({ code: 0 });
}

test("the copy of a store that had keys answers nobody until it has its own", async () => {
  await source.addEvents(history("ann", "song", "LS"));
  await copyTo(open, "keyless");
  expect(await open.data(OVERVIEW)).toEqual({ overview: { events: 2 } });

  const old = (await run(source, "keys", "create", "old", "--role", "admin")).stdout.trim();
  await copyTo(closed, "keyed");
  const codes = [await closed.error(OVERVIEW), await closed.error(OVERVIEW, {}, bearer(old))].map(
    ({ code }) => code,
  );
  expect(codes).toEqual(["UNAUTHENTICATED", "UNAUTHENTICATED"]);
  expect((await run(closed, "keys", "list")).stderr).toContain("answers nobody until you make one");

  const key = (await run(closed, "keys", "create", "new", "--role", "analyst")).stdout.trim();
  expect(await closed.ask(OVERVIEW, {}, bearer(key))).toEqual({ data: { overview: { events: 2 } } });
}, 60_000);
