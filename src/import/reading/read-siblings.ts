import { readdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { isDataFile } from "../containers/data-files.js";
import { type Cleanups, openFile, STANDARD_INPUT } from "../containers/open-file.js";
import { membersOf, type Member } from "../containers/unpacker.js";
import type { Siblings } from "../intake/intake.js";
import { openTable } from "../recognition/open-table.js";
import { Refusal } from "../refusal.js";

/** A sibling that cannot be read only leaves gaps, which its intake counts. */
async function ignoringRefusal(read: () => Promise<void>): Promise<void> {
  try {
    await read();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

/** Gives an intake the rows that it wants from a file, or from a zip's files. */
export function readSiblings(
  members: AsyncIterable<Member>,
  siblings: Siblings,
  cleanups: Cleanups,
): Promise<void> {
  async function readTable(member: Member): Promise<void> {
    const table = await openTable(member, { firstRow: "header" }, { cleanups });
    const add = siblings.readerOf(table.columns);
    if (!add) return;
    for await (const batch of table.batches) for (const row of batch) if (!row.fault) add(row);
  }
  return ignoringRefusal(async () => {
    for await (const member of members) await ignoringRefusal(() => readTable(member));
  });
}

/**
 * As `readSiblings`, from the other files in a file's folder. If the user named the folder, all of them are read.
 * Otherwise only those that match `siblings.names` are.
 */
export async function readFilesBeside(
  path: string,
  siblings: Siblings,
  isInNamedFolder: boolean,
): Promise<void> {
  if (path === STANDARD_INPUT) return;
  const folder = dirname(path);
  for (const name of await readdir(folder)) {
    if (name === basename(path) || !isDataFile(name) || !(isInNamedFolder || siblings.names.test(name)))
      continue;
    const cleanups: Cleanups = [];
    try {
      await ignoringRefusal(async () => {
        const file = await openFile(join(folder, name), cleanups);
        await readSiblings(membersOf(name, file, cleanups), siblings, cleanups);
      });
    } finally {
      for (const cleanup of cleanups) await cleanup();
    }
  }
}
