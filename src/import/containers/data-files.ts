import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";

const DATA_FILE = /\.(?:csv|tsv|json|jsonl|ndjson|ya?ml|parquet|zip)(?:\.gz)?$/i;
/** macOS adds a hidden `._plays.csv` beside every file that it zips. */
const HIDDEN = /(?:^|[/\\])\.[^/\\]*$/;

export const NOT_DATA = "not a CSV, TSV, JSON, YAML, Parquet or zip file";

export function isYaml(path: string): boolean {
  return /\.ya?ml(?:\.gz)?$/i.test(path);
}

/** Whether a file found in a folder or a zip is worth opening. One that the user names is always opened. */
export function isDataFile(path: string): boolean {
  return DATA_FILE.test(path) && !HIDDEN.test(path);
}

/** The files at any depth in a folder, by path; undefined if `path` is no folder. Links to folders are not followed. */
export async function listFiles(path: string): Promise<string[] | undefined> {
  const found = await stat(path).catch(() => undefined);
  return found?.isDirectory() ? (await filesIn(path)).sort() : undefined;
}

async function filesIn(folder: string): Promise<string[]> {
  const files: string[][] = [];
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    files.push(entry.isDirectory() && !entry.name.startsWith(".") ? await filesIn(path) : [path]);
  }
  return files.flat();
}
