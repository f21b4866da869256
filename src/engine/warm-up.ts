import type { Store } from "../store/db/store.js";
import { WHOLE_LOG } from "../store/events/signals.js";
import { engineOf } from "./engine.js";
import { LOAD } from "./load.js";
import { histories, TIMELINES, weekTotals } from "./projections.js";
import { readTotals } from "./read-totals.js";
import { reduce } from "./reduce.js";

/** Loads the log, and makes the projections that most questions read, as far as they fit in memory. */
export function warmUp(store: Store): Promise<void> {
  return store.read(async (reader) => {
    await readTotals(reader);
    const { pages, horizon } = await engineOf(store).snapshotOf(reader);
    if (!pages.every((page) => page.find(TIMELINES, horizon))) return;
    for (const projection of [histories("repeated"), weekTotals(WHOLE_LOG, false)])
      await reduce(reader, LOAD, projection);
  });
}
