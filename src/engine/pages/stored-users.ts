import { hash } from "node:crypto";
import { sharedCopy } from "../../runtime/collections/shared-arrays.js";
import { sumOf } from "../../runtime/collections/sum-of.js";
import type { Reader } from "../../store/db/reader.js";
import { Block, BlockWriter, DIRECTORY_BYTES_A_USER } from "../layout/block.js";
import type { Page } from "./page.js";
import { stampOf } from "./stored-pages.js";

/** In SQL, the end of a stored page, which lists its users and where their timelines lie. */
const DIRECTORY = `substring(content from octet_length(content) + 1 - ${DIRECTORY_BYTES_A_USER} * (users + 1))`;

/** Where a user's timeline lies in a stored page, in bytes from its start. */
interface StoredRun {
  user: number;
  page: Page;
  version: number;
  /** The MD5 hash of the page's directory, which tells it from another cut of the same version. */
  digest: string;
  start: number;
  bytes: number;
}

/** Some users' timelines in the stored pages, which PostgreSQL can read without the rest of each page. */
export class StoredUsers {
  private constructor(
    private readonly runs: StoredRun[],
    /** The pages that were found. A wanted user of one of them who has no run has no events. */
    readonly pages: ReadonlySet<Page>,
  ) {}

  /** Reads only the pages' directories. A page counts if it is stored just as it was last loaded, and not after `horizon`. */
  static async find(
    reader: Reader,
    wanted: Map<Page, { user: number }[]>,
    horizon: number,
  ): Promise<StoredUsers> {
    const byFirst = new Map([...wanted.keys()].map((page) => [page.outline.first, page]));
    const rows = await reader.rows<{ first: number; last: number; version: number; directory: Buffer }>(
      `select user_key as first, last_user_key as last, version, ${DIRECTORY} as directory
       from pages where user_key = any($1) and stamp = $2`,
      [[...byFirst.keys()], await stampOf(reader)],
    );
    const pages = new Set<Page>();
    const runs = rows.flatMap(({ first, last, version, directory }) => {
      const page = byFirst.get(first);
      if (page?.outline.last !== last || version > horizon || version !== (page.readAt ?? page.version))
        return [];
      pages.add(page);
      const block = new Block(sharedCopy(directory));
      const digest = hash("md5", directory);
      return (wanted.get(page) ?? []).flatMap(({ user }) => {
        const position = block.find(user);
        return position < 0 ? [] : { user, page, version, digest, ...block.extentAt(position) };
      });
    });
    return new StoredUsers(
      runs.sort((a, b) => a.user - b.user),
      pages,
    );
  }

  get bytes(): number {
    return sumOf(this.runs, "bytes");
  }

  /** The timelines. Null if a page has been replaced meanwhile, as it can be on Citus. */
  async read(reader: Reader): Promise<Block | null> {
    const { runs } = this;
    const column = (valueOf: (run: StoredRun) => number | string): string =>
      `'{${runs.map(valueOf).join()}}'`;
    const rows = await reader.copyOut(
      `select substring(content from start + 1 for bytes)
       from unnest(${column(({ page }) => page.outline.first)}::integer[], ${column(({ version }) => version)}::bigint[],
                   ${column(({ digest }) => digest)}::text[], ${column(({ start }) => start)}::integer[],
                   ${column(({ bytes }) => bytes)}::integer[])
         with ordinality as run (user_key, version, digest, start, bytes, place)
       join pages using (user_key, version) where md5(${DIRECTORY}) = digest order by place`,
    );
    if (rows.length < runs.length) return null;
    const block = new BlockWriter();
    rows.forEach(([bytes], index) => {
      block.run.append(new Int32Array(new Uint8Array(bytes).buffer));
      block.endUser(runs[index].user);
    });
    return new Block(block.finish());
  }
}
