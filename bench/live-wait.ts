import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { recordEvents } from "./client.js";
import { runCommand } from "./command.js";
import { withDuck } from "./duck.js";
import { logFiles } from "./log-files.js";
import { LONG_TAIL } from "./logs.js";
import { withServer } from "./server.js";
import { inScratchFolder } from "./stores.js";
import { duration, quantile, report, timeOnce } from "./timing.js";

/** Of the main log: 2 million rows. */
const SHARE = 0.2;
const TARGET_MS = 2000;
const PAUSE_MS = 20;

/** How long live writes take while a file is imported. Each has a user and a track that only that file is bringing. */
export async function benchLiveWait(scale: number): Promise<void> {
  const files = await logFiles(LONG_TAIL, SHARE * scale);
  const [users, tracks] = await withDuck(files, (duck) =>
    Promise.all(
      ["user", "track"].map((kind) =>
        duck<{ id: string }>(`select id from ${kind}s semi join events using (${kind}_id) order by hash(id)`),
      ),
    ),
  );
  await inScratchFolder((folder) =>
    withServer(folder, async ({ url, ready }) => {
      await ready();
      const waits: number[] = [];
      const importing = runCommand(folder, ["import", join(files, "events.csv")]);
      do {
        const [userId, trackId] = [users, tracks].map((ids) => ids[waits.length % ids.length].id);
        const timestamp = new Date(waits.length).toISOString();
        waits.push(await timeOnce(() => recordEvents(url, [{ userId, trackId, timestamp, msPlayed: 1 }])));
      } while (await Promise.race([importing.then(() => false), sleep(PAUSE_MS, true)]));

      const rows = /([\d,]+) read/.exec((await importing).stdout)?.[1] ?? "";
      const longest = Math.max(...waits);
      report(
        `a live write's longest wait, behind ${rows} rows`,
        `${duration(longest)}; the median of ${waits.length} is ${duration(quantile(waits, 0.5))}`,
        { text: duration(TARGET_MS), met: longest <= TARGET_MS },
      );
    }),
  );
}
