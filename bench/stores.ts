import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { openStore, type Store } from "../src/store/db/store.js";
import { runCommand } from "./command.js";
import { BENCH_FOLDER, csvFiles } from "./log-files.js";

const PAGES_PATIENCE_MS = 600_000;

/** Runs `work` on a copy of the store of a log's files, so that nothing it writes is there for the next section. */
export async function onCopyOfStore<Result>(
  files: string,
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  const kept = await importedStore(files);
  return inScratchFolder((folder) => {
    execFileSync("cp", ["-a", `${kept}/.`, folder]);
    // Or the disk would still be busy with the copy while the first things are timed.
    execFileSync("sync");
    return work(folder);
  });
}

export async function inScratchFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = mkdtempSync(join(BENCH_FOLDER, "scratch-"));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export async function withStore<Result>(
  folder: string,
  work: (store: Store) => Promise<Result>,
): Promise<Result> {
  const store = await openStore({ folder }, { patient: true });
  return work(store).finally(() => store.close());
}

export async function countEvents(store: Store): Promise<number> {
  return (await store.peek<{ count: number }>("select count(*) from events")).count;
}

/** Waits for a running server to store its pages of the whole log, which it does some time after it is ready. */
export function untilPagesAreStored(folder: string): Promise<void> {
  return withStore(folder, async (store) => {
    const events = await countEvents(store);
    const deadline = Date.now() + PAGES_PATIENCE_MS;
    while (Date.now() < deadline) {
      const { paged } = await store.peek<{ paged: number }>(
        "select coalesce(sum(events), 0) as paged from pages",
      );
      if (paged >= events) return;
      await sleep(200);
    }
    throw new Error(`The server did not store pages for all ${events} events.`);
  });
}

/** Imported on first use, and kept. */
async function importedStore(files: string): Promise<string> {
  const folder = `${files}.store`;
  const finished = join(folder, "imported");
  if (existsSync(finished)) return folder;
  rmSync(folder, { recursive: true, force: true });
  await runCommand(folder, ["import", ...csvFiles(files)]);
  await withStore(folder, vacuum);
  writeFileSync(finished, "");
  return folder;
}

/** Does now what PostgreSQL would otherwise begin in every copy, in the middle of a measurement. */
async function vacuum({ url }: Store): Promise<void> {
  const client = new pg.Client(url);
  await client.connect();
  await client.query("vacuum analyze").finally(() => client.end());
}
