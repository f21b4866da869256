import type { Reader } from "../store/db/reader.js";
import { oldestKnownVersion, readChanges } from "../store/events/changes/read-changes.js";
import type { UserRange } from "../store/events/read-rows.js";
import { catchUp } from "./catch-up.js";
import { emptyTotals } from "./log-totals.js";
import { MS_BETWEEN_SAVES } from "./pages/load-pages.js";
import { EVERYONE, Page, pageOf } from "./pages/page.js";
import { planPages } from "./pages/plan-pages.js";
import { listStoredPages } from "./pages/stored-pages.js";
import type { Snapshot } from "./snapshot.js";
import type { Workshop } from "./workshop.js";

/**
 * The first snapshot of a log. It uses the stored pages, plans new ones for the users between them, and catches up on
 * the writes since each was stored. Pages are loaded only when they are needed.
 */
export async function openSnapshot(workshop: Workshop, reader: Reader): Promise<Snapshot> {
  const { version, edition } = await reader.state();
  const pages: Page[] = [];
  const planGap = async (range: UserRange): Promise<void> => {
    if (range.first <= range.last) pages.push(...(await planPages(workshop, reader, range)));
  };

  let next = EVERYONE.first;
  for (const { version, ...outline } of await listStoredPages(reader, await oldestKnownVersion(reader))) {
    if (outline.first < next) continue;
    await planGap({ first: next, last: outline.first - 1 });
    const page = new Page(workshop, outline, version);
    page.isStored = true;
    // A version is the time of its write, in microseconds.
    page.storeAfter = version / 1000 + MS_BETWEEN_SAVES;
    pages.push(page);
    next = outline.last + 1;
  }
  await planGap({ first: next, last: EVERYONE.last });

  const oldest = pages.reduce((least, page) => Math.min(least, page.version), version);
  const changes = (await readChanges(reader, oldest, version)) ?? [];
  const snapshot = {
    version,
    edition,
    horizon: version,
    pages,
    overlay: [],
    base: {},
    difference: emptyTotals(),
  };
  return catchUp(
    workshop,
    reader,
    snapshot,
    changes.filter((change) => change.version > pageOf(pages, change.user).version),
    false,
  );
}
