import { setImmediate as nextTurn } from "node:timers/promises";
import { sumOf } from "../../runtime/collections/sum-of.js";
import type { Reader } from "../../store/db/reader.js";
import { Block } from "../layout/block.js";
import { mergeBlocks } from "../layout/merge-blocks.js";
import { eventsAt } from "../layout/timeline.js";
import { visitUsers } from "../layout/visit-users.js";
import { TIMELINES, type Projection } from "../projections.js";
import type { Workshop } from "../workshop.js";
import { shelvePage } from "./load-pages.js";
import { outlinePages, Page, type PageOutline } from "./page.js";
import type { Patch } from "./patch.js";

/**
 * The pages that take the place of one, with the overlay merged in, which must bring it to the reader's version.
 * They have the projections that it had. A page that has grown to twice the usual size is cut.
 */
export async function rewritePage(
  workshop: Workshop,
  reader: Reader,
  page: Page,
  timelines: SharedArrayBuffer,
  overlay: readonly Patch[],
): Promise<Page[]> {
  const { version, edition } = await reader.state();
  const wasInMemory = page.find(TIMELINES, version) !== undefined;
  const projections = page.projections.flatMap((projection) => {
    const found = projection.form === "timelines" ? undefined : page.find(projection, version);
    return found ? [{ projection, block: found.block }] : [];
  });

  const pages: Page[] = [];
  for (const range of outlinesAfter(page, timelines, overlay, workshop.tuning.pageEvents)) {
    const merged = async (projection: Projection, base: SharedArrayBuffer): Promise<SharedArrayBuffer> => {
      const blocks = [base, ...(await Promise.all(overlay.map((patch) => patch.projected(projection))))];
      await nextTurn();
      return mergeBlocks(blocks, range, false);
    };
    const next = new Page(workshop, range, version);
    next.storeAfter = page.storeAfter;
    await shelvePage(
      workshop,
      next,
      { block: await merged(TIMELINES, timelines), version },
      edition,
      wasInMemory,
    );
    for (const { projection, block } of projections)
      next.keep(projection, await merged(projection, block), version, true);
    pages.push(next);
  }
  return pages;
}

function outlinesAfter(
  { outline }: Page,
  timelines: SharedArrayBuffer,
  overlay: readonly Patch[],
  pageEvents: number,
): PageOutline[] {
  const sizes: { user: number; rows: number }[] = [];
  visitUsers(
    [new Block(timelines), ...overlay.map((patch) => patch.timelines)],
    outline,
    (user, block, at) => {
      if (!block.isEmptyAt(at)) sizes.push({ user, rows: eventsAt(block, at) });
    },
  );
  const events = sumOf(sizes, "rows");
  return outlinePages(outline, sizes, events < 2 * pageEvents ? Infinity : pageEvents);
}
