import type { ChangedSlice } from "../store/changes/write-changes.js";
import { readSlices } from "../store/events/read-log.js";
import { groupBy } from "../store/group-by.js";
import type { Reader } from "../store/reader.js";
import { Block } from "./layout/block.js";
import { eventsAt } from "./layout/timeline.js";
import { combineTotals, emptyTotals, type LogTotals } from "./log-totals.js";
import { loadPages } from "./pages/load-pages.js";
import { pageOf, type Page } from "./pages/page.js";
import { Patch } from "./pages/patch.js";
import { planPages } from "./pages/plan-pages.js";
import { rewritePage } from "./pages/rewrite-page.js";
import { TIMELINES } from "./projections.js";
import type { Snapshot } from "./snapshot.js";
import { COPYING_COST } from "./tasks/threads.js";
import type { Workshop } from "./workshop.js";

/** A change is small if the timelines that it touches would fill at most this many pages. */
const PAGES_IN_A_SMALL_CHANGE = 8;

/** A changed slice, with the block that has its user's timeline so far. That is undefined if it is not in memory. */
interface Located extends ChangedSlice {
  block: Block | undefined;
  /** About how many events the new timeline will have. */
  events: number;
}

/**
 * The snapshot at the reader's version, from another and the slices that differ between the two. A small change
 * becomes a patch, and copies no page. A large one rewrites the pages that it touches.
 */
export async function catchUp(
  workshop: Workshop,
  reader: Reader,
  snapshot: Snapshot,
  changes: readonly ChangedSlice[],
): Promise<Snapshot> {
  return (
    (await catchUpOnSmall(workshop, reader, snapshot, changes)) ??
    catchUpOnLarge(workshop, reader, snapshot, changes)
  );
}

/** Null if the change is large. The reader may be older than the snapshot. */
export async function catchUpOnSmall(
  workshop: Workshop,
  reader: Reader,
  snapshot: Snapshot,
  changes: readonly ChangedSlice[],
): Promise<Snapshot | null> {
  const { version } = await reader.state();
  const moved = { ...snapshot, version, horizon: Math.max(snapshot.horizon, version) };
  if (changes.length === 0) return moved;
  const most = PAGES_IN_A_SMALL_CHANGE * workshop.tuning.pageEvents;
  if (changes.reduce((sum, { rows }) => sum + 1 + rows, 0) > most) return null;
  const located = locate(snapshot, changes, (page) => page.find(TIMELINES, snapshot.horizon)?.block);
  if (located.reduce((sum, { events }) => sum + events, 0) > most) return null;

  for (const { user, from } of changes) if (from === -Infinity) pageOf(snapshot.pages, user).outdate();
  const { patch, difference } = await makePatch(workshop, reader, located);
  return { ...moved, overlay: [...snapshot.overlay, patch], ...totalsAfter(snapshot, [difference]) };
}

async function catchUpOnLarge(
  workshop: Workshop,
  reader: Reader,
  snapshot: Snapshot,
  changes: readonly ChangedSlice[],
): Promise<Snapshot> {
  const { version } = await reader.state();
  const byPage = groupBy(changes, ({ user }) => pageOf(snapshot.pages, user));
  const differences: (LogTotals | null)[] = [];

  const pages = await workshop.threads.map(snapshot.pages, async (page): Promise<Page[]> => {
    const own = byPage.get(page) ?? [];
    const rows = own.reduce((sum, change) => sum + change.rows, 0);
    if (rows > Math.max(page.outline.events, workshop.tuning.pageEvents)) {
      differences.push(null);
      return planPages(workshop, reader, page.outline);
    }
    // The overlay is merged too, as it would hide the newer timelines of its users.
    if (own.length === 0 && !snapshot.overlay.some((patch) => patch.touches(page.outline))) return [page];
    page.storeAfter = 0;
    const [{ block, version: readAt }] = await loadPages(workshop, reader, [page], snapshot.horizon);
    const { patch, difference } = await makePatch(
      workshop,
      reader,
      locate(snapshot, own, () => block),
    );
    differences.push(readAt <= snapshot.horizon ? difference : null);
    return rewritePage(workshop, reader, page, block, [...snapshot.overlay, patch]).finally(() =>
      patch.retire(),
    );
  });
  const moved = { ...snapshot, version, horizon: version };
  return { ...moved, pages: pages.flat(), overlay: [], ...totalsAfter(snapshot, differences) };
}

function locate(
  { pages, overlay }: Snapshot,
  changes: readonly ChangedSlice[],
  timelinesOf: (page: Page) => SharedArrayBuffer | undefined,
): Located[] {
  const blocks = new Map<Page, Block | undefined>();
  return changes.map((change) => {
    const page = pageOf(pages, change.user);
    if (!blocks.has(page)) {
      const buffer = timelinesOf(page);
      blocks.set(page, buffer && new Block(buffer));
    }
    const block =
      overlay.findLast(({ timelines }) => timelines.find(change.user) >= 0)?.timelines ?? blocks.get(page);
    const position = block?.find(change.user) ?? -1;
    const usual = page.outline.events / Math.max(1, page.outline.users);
    const events = !block ? usual : position < 0 ? 0 : eventsAt(block, position);
    return { ...change, block, events: events + change.rows };
  });
}

/** A user whose timeline is not in memory is read whole. What that does to the totals is then not known. */
async function makePatch(
  workshop: Workshop,
  reader: Reader,
  located: readonly Located[],
): Promise<{ patch: Patch; difference: LogTotals | null }> {
  const { slices, events } = await readSlices(
    reader,
    located.map(({ user, from, to, block }) =>
      block ? { user, from, to } : { user, from: -Infinity, to: Infinity },
    ),
  );
  const blocks = [...new Set(located.flatMap(({ block }) => block ?? []))];
  const { timelines, difference } = await workshop.threads.run(
    "patch",
    {
      slices,
      events,
      blocks: blocks.map(({ buffer }) => buffer),
      blockOfSlice: located.map(({ block }) => (block ? blocks.indexOf(block) : -1)),
    },
    events.rows + COPYING_COST * located.reduce((sum, change) => sum + change.events, 0),
  );
  return {
    patch: new Patch(workshop, timelines),
    difference: located.every(({ block }) => block) ? difference : null,
  };
}

/** If any difference is unknown, the totals must be counted again. */
function totalsAfter(
  { base, difference }: Snapshot,
  differences: (LogTotals | null)[],
): Pick<Snapshot, "base" | "difference"> {
  const known = differences.filter((totals) => totals !== null);
  return known.length === differences.length
    ? { base, difference: combineTotals([difference, ...known]) }
    : { base: {}, difference: emptyTotals() };
}
