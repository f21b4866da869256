import { logFiles } from "./log-files.js";
import { LONG_TAIL } from "./logs.js";
import { CURVE } from "./races/curves.js";
import { GRID } from "./races/grid.js";
import { LISTENS_TREND } from "./races/trends.js";
import { withServer } from "./server.js";
import { onCopyOfStore, untilPagesAreStored, withStore } from "./stores.js";
import { duration, quantile, report } from "./timing.js";

const TARGET_MS = 3500;
const USUAL_STARTS = 3;

export async function benchStart(scale: number): Promise<void> {
  await onCopyOfStore(await logFiles(LONG_TAIL, scale), async (folder) => {
    await withStore(folder, (store) => store.write((writer) => writer.run("truncate pages")));
    reportStart("the first start after an import", await timeStart(folder));
    reportStart("a usual start", await timeUsualStart(folder));
  });
}

/** The median of a few starts on a store that has its pages. */
export async function timeUsualStart(folder: string): Promise<number> {
  const times: number[] = [];
  while (times.length < USUAL_STARTS) times.push(await timeStart(folder));
  return quantile(times, 0.5);
}

/**
 * From spawning `reprise serve`, which starts PostgreSQL, to the answers of a curve, a grid and a trend asked in turn.
 * It leaves the store with its pages.
 */
function timeStart(folder: string): Promise<number> {
  const spawned = performance.now();
  return withServer(folder, async ({ ask }) => {
    for (const { query } of [CURVE, GRID, LISTENS_TREND]) await ask(query);
    const time = performance.now() - spawned;
    await untilPagesAreStored(folder);
    return time;
  });
}

function reportStart(name: string, time: number): void {
  report(name, `${duration(time)} to the first curve, grid and trend`, {
    text: duration(TARGET_MS),
    met: time <= TARGET_MS,
  });
}
