import { setImmediate as nextTurn } from "node:timers/promises";
import { sumOf } from "../runtime/collections/sum-of.js";
import type { Reader } from "../store/db/reader.js";
import { mergeBlocks } from "./layout/merge-blocks.js";
import { loadPages, savePage } from "./pages/load-pages.js";
import { EVERYONE, type Page } from "./pages/page.js";
import { Patch } from "./pages/patch.js";
import { rewritePage } from "./pages/rewrite-page.js";
import { nameOf, TIMELINES, type Projection } from "./projections.js";
import { bytesIn, eventsIn, overlayLimit, type Snapshot } from "./snapshot.js";
import type { Workshop } from "./workshop.js";

// What the engine does in the background, to keep the overlay small and the stored pages recent.

const MOST_PATCHES = 6;

/** The snapshot that new requests start from. */
export interface Latest {
  readonly latest: Snapshot | undefined;
  snapshotOf: (reader: Reader) => Promise<Snapshot>;
  /**
   * Replaces its pages or overlay with others that hold the same timelines. `change` returns null if it no longer
   * applies.
   */
  rearrange: (change: (latest: Snapshot) => Pick<Snapshot, "pages" | "overlay"> | null) => Promise<boolean>;
}

export async function keepUp(workshop: Workshop, engine: Latest): Promise<void> {
  for (const patch of engine.latest?.overlay ?? []) {
    for (const projection of patch.wanted.values()) await patch.projected(projection);
    patch.wanted.clear();
  }
  if (engine.latest && needsJoining(workshop, engine.latest))
    await joinPatches(workshop, engine, engine.latest);
  if (
    engine.latest &&
    (isOverlayFull(workshop, engine.latest) || engine.latest.pages.some((page) => page.isOutdated))
  )
    await workshop.store.read((reader) => mergeOverlay(workshop, engine, reader));
  if (engine.latest) await savePages(workshop, engine.latest);
}

function needsJoining(workshop: Workshop, snapshot: Snapshot): boolean {
  const { length } = snapshot.overlay;
  return length > MOST_PATCHES || (length > 1 && isOverlayFull(workshop, snapshot));
}

function isOverlayFull(workshop: Workshop, snapshot: Snapshot): boolean {
  return sumOf(snapshot.overlay, "events") > overlayLimit(workshop, snapshot);
}

/** Joins the latest patches into one. A large old one is left as it is, so that each timeline is copied only a few times. */
async function joinPatches(workshop: Workshop, engine: Latest, snapshot: Snapshot): Promise<void> {
  const { overlay } = snapshot;
  const isLarge = (index: number): boolean =>
    bytesIn([overlay[index]]) > 2 * bytesIn(overlay.slice(index + 1));
  let first = 0;
  while (!isOverlayFull(workshop, snapshot) && first < MOST_PATCHES / 2 && isLarge(first)) first++;
  const patches = overlay.slice(first);
  const merged = async (projection: Projection): Promise<SharedArrayBuffer> => {
    const blocks = await Promise.all(patches.map((patch) => patch.projected(projection)));
    await nextTurn();
    return mergeBlocks(blocks, EVERYONE, true);
  };

  const joined = new Patch(workshop, await merged(TIMELINES));
  const projections = new Map(
    patches.flatMap((patch) => patch.projections).map((some) => [nameOf(some), some]),
  );
  for (const projection of projections.values()) joined.keep(projection, await merged(projection), 0, true);
  const isAdopted = await engine.rearrange((latest) =>
    latest.overlay[first] === patches[0]
      ? { ...latest, overlay: latest.overlay.toSpliced(first, patches.length, joined) }
      : null,
  );
  if (!isAdopted) joined.retire();
}

/**
 * Merges the overlay into the pages, one page at a time, so that memory never holds two copies of the log. The overlay
 * is dropped last; until then it repeats what the new pages hold, which does no harm.
 */
async function mergeOverlay(workshop: Workshop, engine: Latest, reader: Reader): Promise<void> {
  const snapshot = await engine.snapshotOf(reader);
  const { pages, overlay, version, horizon } = snapshot;
  if (horizon > version) return;
  const isFull = isOverlayFull(workshop, snapshot);
  const isDue = (page: Page): boolean =>
    page.isOutdated || (isFull && overlay.some((patch) => patch.touches(page.outline)));

  for (const page of pages.filter(isDue)) {
    const [{ block }] = await loadPages(workshop, reader, [page], horizon);
    page.isOutdated = false;
    const rewritten = await rewritePage(workshop, reader, page, block, overlay);
    const isAdopted = await engine.rearrange((latest) => {
      const index = latest.pages.indexOf(page);
      return index < 0 ? null : { ...latest, pages: latest.pages.toSpliced(index, 1, ...rewritten) };
    });
    for (const next of rewritten) {
      if (page.isOutdated as boolean) next.outdate();
      if (!isAdopted) next.retire();
    }
    if (!isAdopted) return;
    await workshop.threads.collected;
  }
  if (!isFull) return;
  await engine.rearrange((latest) =>
    latest.overlay[0] === overlay[0] ? { ...latest, overlay: latest.overlay.slice(overlay.length) } : null,
  );
}

/**
 * Stores the pages in memory that are due. A log of under one page is not stored, since it is read from its events
 * just as quickly.
 */
async function savePages(workshop: Workshop, { pages, horizon, edition }: Snapshot): Promise<void> {
  if (eventsIn(pages) < workshop.tuning.pageEvents) return;
  for (const page of pages) {
    const content = page.isStored || Date.now() < page.storeAfter ? undefined : page.find(TIMELINES, horizon);
    if (content) await savePage(workshop, page, content, edition);
    if (content && !page.isStored) return;
  }
}
