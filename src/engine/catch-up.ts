import { groupBy } from "../runtime/collections/group-by.js";
import { sumOf } from "../runtime/collections/sum-of.js";
import type { Reader } from "../store/db/reader.js";
import type { UserChanges } from "../store/events/changes/read-changes.js";
import { Block } from "./layout/block.js";
import { combineTotals, emptyTotals, type LogTotals } from "./log-totals.js";
import { locate, locateAnywhere, makePatch } from "./make-patch.js";
import { loadPages } from "./pages/load-pages.js";
import { pageOf, type Page } from "./pages/page.js";
import { planPages } from "./pages/plan-pages.js";
import { rewritePage } from "./pages/rewrite-page.js";
import { BYTES_AN_EVENT, overlayLimit, type Snapshot } from "./snapshot.js";
import type { Workshop } from "./workshop.js";

/** A change is small if the timelines that it touches would fill at most this many pages, or fit in the overlay. */
const PAGES_IN_A_SMALL_CHANGE = 16;

/** A page that a change makes larger by this share is stored again at once. */
const GROWTH_WORTH_STORING = 0.05;

/**
 * Brings a snapshot to the reader's version, given the changes between the two. A small change becomes a patch, and
 * copies no page. A large one rewrites the pages that it touches. If the old snapshot `isInUse`, its pages stay in
 * memory for the requests that are still reading them.
 */
export async function catchUp(
  workshop: Workshop,
  reader: Reader,
  snapshot: Snapshot,
  changes: readonly UserChanges[],
  isInUse: boolean,
): Promise<Snapshot> {
  return (
    (await catchUpOnSmall(workshop, reader, snapshot, changes)) ??
    catchUpOnLarge(workshop, reader, snapshot, changes, isInUse)
  );
}

/**
 * Catches up with a patch. Returns null if the change is too large for one, or needs more than `mostRows` rows to be
 * read. The longest timeline is not counted, so that one very active user cannot force pages to be rewritten. A reader
 * that is older than the snapshot has no other quick way to its version, so for it the timelines may be of any size.
 */
export async function catchUpOnSmall(
  workshop: Workshop,
  reader: Reader,
  snapshot: Snapshot,
  changes: readonly UserChanges[],
  mostRows = Infinity,
): Promise<Snapshot | null> {
  const { version } = await reader.state();
  const moved = { ...snapshot, version, horizon: Math.max(snapshot.horizon, version) };
  if (changes.length === 0) return moved;
  const most = Math.max(
    PAGES_IN_A_SMALL_CHANGE * workshop.tuning.pageEvents,
    overlayLimit(workshop, snapshot),
  );
  if (changes.length + sumOf(changes, "rows") > most) return null;
  const mostEvents = version < snapshot.version ? Infinity : most;
  const located = await locateAnywhere(reader, snapshot, changes, BYTES_AN_EVENT * mostEvents);
  if (!located || sumOf(located, "rowsToRead") > mostRows) return null;
  const longest = located.reduce((greatest, { events }) => Math.max(greatest, events), 0);
  if (sumOf(located, "events") - longest > mostEvents) return null;

  for (const { user } of changes.filter(replacesAll)) pageOf(snapshot.pages, user).outdate();
  const { patch, difference } = await makePatch(workshop, reader, located);
  return { ...moved, overlay: [...snapshot.overlay, patch], ...totalsAfter(snapshot, [difference]) };
}

async function catchUpOnLarge(
  workshop: Workshop,
  reader: Reader,
  snapshot: Snapshot,
  changes: readonly UserChanges[],
  isInUse: boolean,
): Promise<Snapshot> {
  const { version } = await reader.state();
  const byPage = groupBy(changes, ({ user }) => pageOf(snapshot.pages, user));
  const differences: (LogTotals | null)[] = [];

  const pages = await workshop.threads.map(snapshot.pages, async (page): Promise<Page[]> => {
    const own = byPage.get(page) ?? [];
    const rows = sumOf(own, "rows");
    if (rows > Math.max(page.outline.events, workshop.tuning.pageEvents)) {
      differences.push(null);
      return planPages(workshop, reader, page.outline);
    }
    // The overlay is merged too, as it would hide the newer timelines of its users.
    if (own.length === 0 && !snapshot.overlay.some((patch) => patch.touches(page.outline))) return [page];
    if (own.some(replacesAll) || rows > GROWTH_WORTH_STORING * page.outline.events) page.storeAfter = 0;
    const [{ block, version: readAt }] = await loadPages(workshop, reader, [page], snapshot.horizon);
    const { patch, difference } = await makePatch(
      workshop,
      reader,
      locate(snapshot, own, () => new Block(block)),
    );
    differences.push(readAt <= snapshot.horizon ? difference : null);
    const rewritten = await rewritePage(workshop, reader, page, block, [...snapshot.overlay, patch]);
    patch.retire();
    // When memory is short, the old page is dropped now. Otherwise the memo would make room by dropping pages that
    // have yet to be rewritten.
    if (!isInUse || workshop.memory.freeBytes < workshop.memory.bytes / 4) page.empty();
    return rewritten;
  });
  const moved = { ...snapshot, version, horizon: version };
  return { ...moved, pages: pages.flat(), overlay: [], ...totalsAfter(snapshot, differences) };
}

/** Whether all of a user's events were replaced, as they are by an erasure. */
function replacesAll({ slices }: UserChanges): boolean {
  return slices[0].from === -Infinity;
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
