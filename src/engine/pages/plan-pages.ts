import { highestKey } from "../../store/catalog/keys.js";
import type { Reader } from "../../store/db/reader.js";
import { countRows } from "../../store/events/read-log.js";
import type { UserRange } from "../../store/events/read-rows.js";
import type { Workshop } from "../workshop.js";
import { outlinePages, Page, type PageOutline } from "./page.js";

const KEYS_AT_ONCE = 1_000_000;

/** Pages for a range of users, at the reader's version. Their events are only counted. */
export async function planPages(workshop: Workshop, reader: Reader, range: UserRange): Promise<Page[]> {
  const { version } = await reader.state();
  const highest = await highestKey(reader, "users");
  const outlines: PageOutline[] = [];
  for (let first = range.first, last = first - 1; last < range.last; first = last + 1) {
    last = first + KEYS_AT_ONCE > highest ? range.last : Math.min(range.last, first + KEYS_AT_ONCE - 1);
    outlines.push(
      ...outlinePages({ first, last }, await countRows(reader, { first, last }), workshop.tuning.pageEvents),
    );
  }
  return outlines.map((outline) => new Page(workshop, outline, version));
}
