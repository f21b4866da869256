import type { Store } from "../store/db/store.js";
import { engineOf } from "./engine.js";
import { loadPages } from "./pages/load-pages.js";

/** Has every process drop all that it derived from the events, and stores the pages anew. */
export async function rebuild(
  store: Store,
  onProgress?: (done: number, pages: number) => void,
): Promise<void> {
  await store.write(async (writer) => {
    await writer.run("delete from pages");
    writer.changes.everything = true;
  });
  const engine = engineOf(store);
  await store.read(async (reader) => {
    const { pages, horizon } = await engine.snapshotOf(reader);
    let done = 0;
    await engine.workshop.threads.map(pages, async (page) => {
      await loadPages(engine.workshop, reader, [page], horizon);
      onProgress?.(++done, pages.length);
    });
  });
  await engine.keepUp();
}
