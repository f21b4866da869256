import { endianness } from "node:os";
import { PACKAGE } from "../../runtime/package-root.js";
import { LOCKS } from "../../store/db/locks.js";
import type { Reader } from "../../store/db/reader.js";
import type { Transaction } from "../../store/db/transaction.js";
import { Block } from "../layout/block.js";
import { mergeBlocks } from "../layout/merge-blocks.js";
import { TIMELINE_LAYOUT } from "../layout/timeline.js";
import type { Page, PageOutline } from "./page.js";

// The table `pages` is only a cache, for a quick start and for a log that does not fit in memory.

/** A page's timelines, and the version of the store at which their events were read. */
export interface PageContent {
  block: SharedArrayBuffer;
  version: number;
}

/**
 * What a stored page must have been written under to be used. An upgrade or a restore changes it, and so drops them
 * all.
 */
export async function stampOf(reader: Reader): Promise<string> {
  return stampOfEdition((await reader.state()).edition);
}

function stampOfEdition(edition: string): string {
  return [PACKAGE.version, TIMELINE_LAYOUT, endianness(), edition].join(" ");
}

/** The stored pages that were read at `oldestVersion` or later, in order. */
export async function listStoredPages(
  reader: Reader,
  oldestVersion: number,
): Promise<(PageOutline & { version: number })[]> {
  const { version } = await reader.state();
  return reader.rows(
    `select user_key as first, last_user_key as last, users, events, version from pages
     where stamp = $1 and version between $2 and $3 order by user_key`,
    [await stampOf(reader), oldestVersion, version],
  );
}

/**
 * The contents of those pages that are stored, in one statement: on Citus, every worker then serves its own at once.
 * Another server may have cut the log differently, and a page is then made of parts of several.
 */
export async function readStoredPages(
  reader: Reader,
  pages: readonly Page[],
): Promise<Map<Page, PageContent>> {
  const overlaps = pages.map(
    ({ outline }) => `user_key <= ${outline.last} and last_user_key >= ${outline.first}`,
  );
  const rows = await reader.copyOut(
    `select user_key, last_user_key, version, content from pages
     where (${overlaps.join(" or ")}) and stamp = '${await stampOf(reader)}' and version <= ${(await reader.state()).version}`,
    (bytes) => Buffer.from(new SharedArrayBuffer(bytes)),
  );
  const stored = rows
    .map(([first, last, version, content]) => ({
      first: first.readInt32BE(),
      last: last.readInt32BE(),
      version: Number(version.readBigInt64BE()),
      block: content.buffer as SharedArrayBuffer,
    }))
    .sort((a, b) => a.first - b.first);

  const contents = new Map<Page, PageContent>();
  for (const page of pages) {
    const range = page.outline;
    const parts = stored.filter(
      ({ first, last, version }) => first <= range.last && last >= range.first && version >= page.version,
    );
    const coveredUpTo = parts.reduce(
      (next, { first, last }) => (first <= next ? last + 1 : next),
      range.first,
    );
    if (coveredUpTo <= range.last) continue;
    const isSame = parts[0].first === range.first && parts[0].last === range.last;
    contents.set(page, {
      block: isSame
        ? parts[0].block
        : mergeBlocks(
            parts.map(({ block }) => block),
            range,
            false,
          ),
      version: Math.max(...parts.map(({ version }) => version)),
    });
  }
  return contents;
}

/**
 * Puts a page in place of those that it overlaps, and returns whether the table now has it or a later one. It does
 * not if an erasure is under way or has reached its range since, or if the store no longer descends from its version.
 */
export async function storePage(
  transaction: Transaction,
  { first, last, events }: PageOutline,
  { block, version }: PageContent,
  edition: string,
): Promise<boolean> {
  const { isFree } = await transaction.row<{ isFree: boolean }>(
    `select pg_try_advisory_xact_lock_shared($1, 0) as "isFree", pg_advisory_xact_lock($2, 0)`,
    [LOCKS.erasure, LOCKS.pages],
  );
  const isSound = await transaction.run(
    `select from store
     where (version = $1 or exists (select from changes where version > $1 and previous = $1))
       and (erased_version <= $1 or not exists (
         select from changes left join unnest(user_keys, first_at) as changed (user_key, since) on true
         where version > $1 and (user_keys is null or (user_key between $2 and $3 and since = '-infinity'))))`,
    [version, first, last],
  );
  if (!isFree || !isSound) return false;

  const overlapping = "pages where user_key <= $2 and last_user_key >= $1";
  const stamp = stampOfEdition(edition);
  const isBehind = await transaction.run(`select from ${overlapping} and stamp = $3 and version > $4`, [
    first,
    last,
    stamp,
    version,
  ]);
  if (isBehind) return true;
  await transaction.run(`delete from ${overlapping}`, [first, last]);
  await transaction.run(
    `insert into pages (user_key, last_user_key, stamp, version, users, events, content)
     values ($1, $2, $3, $4, $5, $6, $7)`,
    [first, last, stamp, version, new Block(block).users.length, events, Buffer.from(block)],
  );
  return true;
}
