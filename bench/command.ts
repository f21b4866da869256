import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { PACKAGE_ROOT } from "../src/runtime/package-root.js";

const REPORT_PEAK = new URL("report-peak.js", import.meta.url).href;

/** Starts `reprise` on the local store in `folder`. */
export function startCommand(
  folder: string,
  args: string[],
  settings: Record<string, string> = {},
): ChildProcessWithoutNullStreams {
  const env = {
    ...process.env,
    DATABASE_URL: "",
    REPRISE_DATA_DIR: folder,
    REPRISE_LOG_LEVEL: "error",
    ...settings,
  };
  return spawn(process.execPath, ["--import", REPORT_PEAK, join(PACKAGE_ROOT, "bin/reprise.js"), ...args], {
    env,
  });
}

export async function runCommand(
  folder: string,
  args: string[],
): Promise<{ stdout: string; peakMegabytes: number }> {
  const child = startCommand(folder, args);
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  if (child.exitCode !== 0) throw new Error(`reprise ${args.join(" ")}: ${stderr}`);
  return { stdout, peakMegabytes: peakMegabytesIn(stderr) };
}

/** The most memory that a command held, from what it wrote to its standard error. NaN until it exits. */
export function peakMegabytesIn(stderr: string): number {
  return Number(/^peak (\d+)/m.exec(stderr)?.[1]) / 1024;
}
