import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { requirePrograms } from "../src/store/local/programs.js";
import { schema } from "../src/store/schema.js";
import { openStore } from "../src/store/store.js";
import { runCommand } from "./command.js";
import { BENCH_FOLDER, type Log } from "./log-files.js";
import { LONG_TAIL } from "./logs.js";
import { withService } from "./service.js";
import { duration, report, timeOnce } from "./timing.js";

export async function benchImport(scale: number): Promise<void> {
  await raceImport(LONG_TAIL, scale);
}

/** `reprise import` beside a bare `\copy` of the same events, in the same order and with their keys ready made. */
async function raceImport(log: Log, scale: number): Promise<void> {
  const { files, keyed } = await withService(log, scale, async (service) => {
    const keyed = `${service.files}.keyed.csv`;
    await service.duck(
      `copy (select user_id, track_id, ts, coalesce(enum_code(context) + 1, 0), coalesce(ms_played, -1), enum_code(event), -1, 0
             from events order by ts) to '${keyed}' (header false)`,
    );
    return { files: service.files, keyed };
  });
  const bare = await onEmptyStore((_, url) =>
    timeOnce(() =>
      execFileSync(join(requirePrograms(), "psql"), [
        url,
        "-c",
        `\\copy ${schema()}.events from '${keyed}' csv`,
      ]),
    ),
  );
  rmSync(keyed);
  let megabytes = 0;
  const ours = await onEmptyStore((folder) =>
    timeOnce(
      async () =>
        (megabytes = (await runCommand(folder, ["import", join(files, "events.csv")])).peakMegabytes),
    ),
  );
  const figures = `${duration(ours)}, \\copy ${duration(bare)}: ${(ours / bare).toFixed(2)} of its time`;
  report(`import the ${log.name} log`, figures, { text: "at most 3", met: ours <= 3 * bare });
  report("its peak memory", `${megabytes.toFixed(0)} MB`, { text: "500 MB", met: megabytes < 500 });
}

export async function onEmptyStore<Result>(
  work: (folder: string, url: string) => Promise<Result>,
): Promise<Result> {
  const folder = mkdtempSync(join(BENCH_FOLDER, "empty-"));
  const store = await openStore({ folder });
  try {
    return await work(folder, store.url);
  } finally {
    await store.close();
    rmSync(folder, { recursive: true });
  }
}
