import { firstAtLeast } from "../../runtime/collections/first-at-least.js";
import type { UserRange } from "../../store/events/read-rows.js";
import type { Workshop } from "../workshop.js";
import { Shelf } from "./shelf.js";

/**
 * All users' keys. It stops one short of the largest 32-bit integer, so that `last + 1` is one too, which keeps loops
 * over users fast.
 */
export const EVERYONE: UserRange = { first: 0, last: 2 ** 31 - 2 };

/** A range of users, with how many of them have events, and about how many events. */
export interface PageOutline extends UserRange {
  users: number;
  events: number;
}

/** The timelines of a range of users, and their projections. They are loaded when they are needed, and never change. */
export class Page extends Shelf {
  /** The version of its timelines as they were last loaded. */
  readAt: number | undefined;
  /** Whether the table `pages` is known to have it. */
  isStored = false;
  /** The time before which it is not worth storing, since a recent page of the same users is. */
  storeAfter = 0;
  /** Whether it holds someone who has been erased since, or whose events were all replaced. */
  isOutdated = false;

  constructor(
    workshop: Workshop,
    readonly outline: PageOutline,
    /** The store's version when it was made. The users who have changed since are in the overlay. */
    readonly version: number,
  ) {
    super(workshop);
  }

  /** An erasure has deleted the stored page too, so the one that takes its place is stored at once. */
  outdate(): void {
    this.isOutdated = true;
    this.storeAfter = 0;
  }
}

/** Cuts a range into pages of whole users. `sizes` are of those users who have events, in order of key. */
export function outlinePages(
  { first, last }: UserRange,
  sizes: Iterable<{ user: number; rows: number }>,
  pageEvents: number,
): PageOutline[] {
  let page = { first, last, users: 0, events: 0 };
  const pages = [page];
  for (const { user, rows } of sizes) {
    if (page.events >= pageEvents) {
      page.last = user - 1;
      pages.push((page = { first: user, last, users: 0, events: 0 }));
    }
    page.users++;
    page.events += rows;
  }
  return pages;
}

/** The page whose range holds a user, of pages that are in order and span every key. */
export function pageOf(pages: readonly Page[], user: number): Page {
  let lasts = lastUsers.get(pages);
  if (!lasts) lastUsers.set(pages, (lasts = pages.map(({ outline }) => outline.last)));
  return pages[firstAtLeast(lasts, user)];
}

const lastUsers = new WeakMap<readonly Page[], number[]>();
