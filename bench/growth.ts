import { join } from "node:path";
import { runCommand } from "./command.js";
import { onEmptyStore } from "./import.js";
import { logFiles } from "./log-files.js";
import { LONG_TAIL } from "./logs.js";
import { duration, report } from "./timing.js";

/** Import time and memory for about a million rows, and for ten times as many. */
export async function benchGrowth(scale: number): Promise<void> {
  const runs: { perRow: number; megabytes: number }[] = [];
  for (const share of [0.1, 1]) {
    const file = join(await logFiles(LONG_TAIL, share * scale), "events.csv");
    await onEmptyStore(async (folder) => {
      const start = performance.now();
      const { stdout, peakMegabytes } = await runCommand(folder, ["import", file]);
      const [time, rows] = [performance.now() - start, /([\d,]+) read/.exec(stdout)?.[1] ?? ""];
      runs.push({ perRow: time / Number(rows.replaceAll(",", "")), megabytes: peakMegabytes });
      report(`import ${rows} rows`, `${duration(time)}, ${peakMegabytes.toFixed(0)} MB`);
    });
  }
  const [time, memory] = [runs[1].perRow / runs[0].perRow, runs[1].megabytes / runs[0].megabytes];
  report("time a row, large over small", time.toFixed(2), { text: "at most 1", met: time <= 1 });
  report("memory, large over small", memory.toFixed(2), { text: "at most 10", met: memory <= 10 });
}
