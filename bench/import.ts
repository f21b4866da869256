import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { schema } from "../src/store/db/schema.js";
import { requirePrograms } from "../src/store/local/programs.js";
import { runCommand } from "./command.js";
import { logFiles } from "./log-files.js";
import { LONG_TAIL } from "./logs.js";
import { inScratchFolder, withStore } from "./stores.js";
import { duration, report, timeOnce } from "./timing.js";

const TARGET = 1.3;

/** `reprise import` beside a bare `\copy` of the same events, in the same order and with their keys ready made. */
export async function benchImport(scale: number): Promise<void> {
  const file = join(await logFiles(LONG_TAIL, scale), "events.csv");
  await inScratchFolder(async (scratch) => {
    const keyed = join(scratch, "keyed.csv");
    let megabytes = 0;
    const ours = await onEmptyStore(async (folder, url) => {
      const time = await timeOnce(
        async () => (megabytes = (await runCommand(folder, ["import", file])).peakMegabytes),
      );
      psql(url, `\\copy (table ${schema()}.events order by at) to '${keyed}' csv`);
      return time;
    });
    const bare = await onEmptyStore((_, url) =>
      timeOnce(() => psql(url, `\\copy ${schema()}.events from '${keyed}' csv`)),
    );
    const figures = `${duration(ours)}, \\copy ${duration(bare)}: ${(ours / bare).toFixed(2)} of its time`;
    report(`import the ${LONG_TAIL.name} log`, figures, {
      text: `at most ${TARGET}`,
      met: ours <= TARGET * bare,
    });
    report("its peak memory", `${megabytes.toFixed(0)} MB`, { text: "500 MB", met: megabytes < 500 });
  });
}

function psql(url: string, command: string): Buffer {
  return execFileSync(join(requirePrograms(), "psql"), [url, "-c", command]);
}

export function onEmptyStore<Result>(
  work: (folder: string, url: string) => Promise<Result>,
): Promise<Result> {
  return inScratchFolder((folder) => withStore(folder, ({ url }) => work(folder, url)));
}
