import { groupBy } from "../runtime/collections/group-by.js";
import { sumOf } from "../runtime/collections/sum-of.js";
import type { Reader } from "../store/db/reader.js";
import type { UserChanges } from "../store/events/changes/read-changes.js";
import { readSlices } from "../store/events/read-log.js";
import { wholeOf } from "../store/events/read-rows.js";
import { Block } from "./layout/block.js";
import { timelineIn } from "./layout/timeline.js";
import type { LogTotals } from "./log-totals.js";
import { pageOf, type Page } from "./pages/page.js";
import { Patch } from "./pages/patch.js";
import { StoredUsers } from "./pages/stored-users.js";
import { TIMELINES } from "./projections.js";
import type { Snapshot } from "./snapshot.js";
import { COPYING_COST } from "./tasks/threads.js";
import type { Workshop } from "./workshop.js";

/** A user's changes, with what is known of their timeline so far. */
export interface Located extends UserChanges {
  /** The block in which their timeline would be found, if they have one. Undefined if that block is not at hand. */
  block: Block | undefined;
  /** About how many events the new timeline will have, and how many rows must be read for it. */
  events: number;
  rowsToRead: number;
}

/**
 * Finds each changed user's timeline: in memory, or else in the stored pages. Null if over `mostBytes` would have to
 * be read from those.
 */
export async function locateAnywhere(
  reader: Reader,
  snapshot: Snapshot,
  changes: readonly UserChanges[],
  mostBytes: number,
): Promise<Located[] | null> {
  const inMemory = (page: Page): Block | undefined => {
    const found = page.find(TIMELINES, snapshot.horizon);
    return found && new Block(found.block);
  };
  const located = locate(snapshot, changes, inMemory);
  const missing = groupBy(located, ({ user, block }) => (block ? null : pageOf(snapshot.pages, user)));
  if (missing.size === 0) return located;
  const stored = await StoredUsers.find(reader, missing, snapshot.horizon);
  if (stored.bytes > mostBytes) return null;
  const block = await stored.read(reader);
  return locate(snapshot, changes, (page) => (block && stored.pages.has(page) ? block : inMemory(page)));
}

/**
 * Finds each changed user's timeline in the overlay, or else in the block that `timelinesOf` gives for their page.
 * Without either, all their events must be read again.
 */
export function locate(
  { pages, overlay }: Snapshot,
  changes: readonly UserChanges[],
  timelinesOf: (page: Page) => Block | undefined,
): Located[] {
  const blocks = new Map<Page, Block | undefined>();
  return changes.map((change) => {
    const { user, slices, rows } = change;
    const page = pageOf(pages, user);
    if (!blocks.has(page)) blocks.set(page, timelinesOf(page));
    const block =
      overlay.findLast(({ timelines }) => timelines.find(user) >= 0)?.timelines ?? blocks.get(page);
    if (!block) {
      const events = rows + page.outline.events / Math.max(1, page.outline.users);
      return { ...change, slices: [wholeOf(user)], block, events, rowsToRead: events };
    }
    const old = timelineIn(block, user);
    const replaced = slices.reduce((sum, { from, to }) => sum + old.indexAt(to + 1) - old.indexAt(from), 0);
    return { ...change, block, events: old.length + rows, rowsToRead: replaced + rows };
  });
}

/** The patch of some users' changes. What it does to the log's totals is null unless all their timelines were at hand. */
export async function makePatch(
  workshop: Workshop,
  reader: Reader,
  located: readonly Located[],
): Promise<{ patch: Patch; difference: LogTotals | null }> {
  const { slices, events } = await readSlices(
    reader,
    located.flatMap((change) => change.slices),
  );
  const slicesOf = groupBy(slices, ({ user }) => user);
  const blocks = [...new Set(located.flatMap(({ block }) => block ?? []))];
  const users = located.map(({ user, block }) => ({
    user,
    slices: slicesOf.get(user) ?? [],
    block: block ? blocks.indexOf(block) : -1,
  }));
  const { timelines, difference } = await workshop.threads.run(
    "patch",
    { users, events, blocks: blocks.map(({ buffer }) => buffer) },
    events.rows + COPYING_COST * sumOf(located, "events"),
  );
  return {
    patch: new Patch(workshop, timelines),
    difference: located.every(({ block }) => block) ? difference : null,
  };
}
