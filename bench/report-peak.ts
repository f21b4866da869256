/** Preloaded into a command, which then says as it exits the most memory that it held, in kilobytes. */
import { existsSync, readFileSync } from "node:fs";
import { isMainThread } from "node:worker_threads";

const STATUS = "/proc/self/status";

/** On Linux `maxRSS` starts at the size of the parent, which may hold a whole log. */
function peakKilobytes(): number {
  if (!existsSync(STATUS)) return process.resourceUsage().maxRSS;
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(STATUS, "utf8"))?.[1]);
}

if (isMainThread) process.on("exit", () => console.error(`peak ${peakKilobytes()}`));
