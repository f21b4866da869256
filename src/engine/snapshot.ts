import type { LogTotals } from "./log-totals.js";
import type { Page } from "./pages/page.js";
import type { Patch } from "./pages/patch.js";
import type { Workshop } from "./workshop.js";

/** The whole log at one version of the store. A write makes a new snapshot, which shares most of the old one. */
export interface Snapshot {
  version: number;
  /** See `StoreState`. */
  edition: string;
  /**
   * The newest version of a page that this snapshot may use. Usually it is `version`. A snapshot that was made by
   * going back from a later one may use that one's pages, since its overlay has every user who differs between the
   * two.
   */
  horizon: number;
  /** In order. Together they span every key. */
  pages: readonly Page[];
  /** Oldest first. A user's timeline is the one in the last patch that has them, or else in their page. */
  overlay: readonly Patch[];
  /** The log's totals are `base.totals` plus `difference`. Snapshots share a base, which the first to count fills in. */
  base: { totals?: LogTotals; rereads?: number };
  difference: LogTotals;
}

export function eventsIn(pages: readonly Page[]): number {
  return pages.reduce((sum, { outline }) => sum + outline.events, 0);
}

export function bytesIn(overlay: readonly Patch[]): number {
  return overlay.reduce((sum, { timelines }) => sum + timelines.buffer.byteLength, 0);
}

/** About how much memory an event takes in a timeline. */
export const BYTES_AN_EVENT = 17;

/** The overlay repeats its users' events, so it may hold only this share of the log, or of the memory. */
const OVERLAY_SHARE = 1 / 8;

/** The number of events in the overlay at which it is merged into the pages. */
export function overlayLimit({ memory, tuning }: Workshop, { pages }: Snapshot): number {
  return Math.max(
    tuning.pageEvents,
    OVERLAY_SHARE * Math.min(memory.bytes / BYTES_AN_EVENT, eventsIn(pages)),
  );
}
