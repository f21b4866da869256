import { RepriseError } from "../../runtime/reprise-error.js";
import type { Reader } from "../../store/db/reader.js";
import { readUserRange } from "../../store/events/read-log.js";
import { TIMELINES } from "../projections.js";
import type { Workshop } from "../workshop.js";
import type { Page } from "./page.js";
import { readStoredPages, storePage, type PageContent } from "./stored-pages.js";

/** Under steady writes a page is rewritten far more often than it is worth storing. */
export const MS_BETWEEN_SAVES = 10 * 60_000;

/** Whether a block may push others out of memory. If not, it is kept only if there is free room. */
export type IsUrgent = (block: SharedArrayBuffer) => boolean;

/**
 * The timelines of some pages: from memory, else from the table of pages, else from their events. `horizon` is that
 * of the snapshot that the reader sees.
 */
export async function loadPages(
  workshop: Workshop,
  reader: Reader,
  pages: readonly Page[],
  horizon: number,
  isUrgent: IsUrgent = () => false,
): Promise<PageContent[]> {
  const held = pages.map((page) => page.find(TIMELINES, horizon));
  const missing = pages.filter((_, index) => !held[index]);
  const stored = missing.length > 0 ? await readStoredPages(reader, missing) : new Map<Page, PageContent>();
  const { version, edition } = await reader.state();

  const derived = async (page: Page): Promise<PageContent> => {
    const events = await readUserRange(reader, page.outline);
    return { block: await workshop.threads.run("derive", events, events.rows), version };
  };
  const load = async (page: Page): Promise<PageContent> => {
    const content = stored.get(page) ?? (await derived(page));
    // What an older reader has read lacks writes that the page must have, so it is not kept.
    if (content.version < page.version) return content;
    // This also keeps a page that was put together from several, of different versions, from being stored.
    page.isStored = stored.has(page);
    await shelvePage(workshop, page, content, edition, isUrgent(content.block));
    return content;
  };
  return Promise.all(pages.map(async (page, index) => held[index] ?? load(page)));
}

/** Keeps a page's timelines in memory. If they do not fit they are stored at once, or the work would be lost. */
export async function shelvePage(
  workshop: Workshop,
  page: Page,
  content: PageContent,
  edition: string,
  isUrgent: boolean,
): Promise<void> {
  if (content.version !== (page.readAt ?? content.version)) workshop.rereads++;
  page.readAt = content.version;
  if (!page.keep(TIMELINES, content.block, content.version, isUrgent))
    await savePage(workshop, page, content, edition);
}

/**
 * Writes a page to the table `pages`. A failure is ignored, as on a read-only store or a full disk, since the table is
 * only a cache.
 */
export async function savePage(
  { store, memory }: Workshop,
  page: Page,
  content: PageContent,
  edition: string,
): Promise<void> {
  if (page.isStored) return;
  try {
    const isStored = await memory.inTurn("saving a page", () =>
      store.cache((transaction) => storePage(transaction, page.outline, content, edition)),
    );
    if (!isStored) return;
    page.isStored = true;
    page.storeAfter = Date.now() + MS_BETWEEN_SAVES;
  } catch (error) {
    if (!(error instanceof RepriseError)) throw error;
  }
}
