import { countRows, type UserRange } from "../../store/events/read-log.js";
import type { Reader } from "../../store/reader.js";
import type { Workshop } from "../workshop.js";
import { outlinePages, Page } from "./page.js";

/** Pages for a range of users, at the reader's version. Their events are only counted. */
export async function planPages(workshop: Workshop, reader: Reader, range: UserRange): Promise<Page[]> {
  const { version } = await reader.state();
  return outlinePages(range, await countRows(reader, range), workshop.tuning.pageEvents).map(
    (outline) => new Page(workshop, outline, version),
  );
}
