import { createReadStream } from "node:fs";
import { type FileHandle, open, stat } from "node:fs/promises";
import { type Cleanups, spool } from "./containers/source.js";
import { Refusal } from "./refusal.js";

export const STANDARD_INPUT = "-";

const FAILURES: Partial<Record<string, string>> = {
  ENOENT: "there is no such file",
  ENOTDIR: "there is no such file",
  EACCES: "you have no permission to read it",
  EISDIR: "it is a link to a folder; name the folder itself",
};

/** A path as reports give it. */
export function nameOf(path: string): string {
  return path === STANDARD_INPUT ? "standard-input" : path;
}

/** Opens a path. Standard input and other pipes are first copied, since zip and Parquet are read from the end. */
export async function openFile(path: string, cleanups: Cleanups): Promise<FileHandle> {
  if (path === STANDARD_INPUT) return spool(process.stdin, cleanups);
  try {
    if (!(await stat(path)).isFile()) return await spool(createReadStream(path), cleanups);
    const file = await open(path);
    cleanups.push(() => file.close());
    return file;
  } catch (error) {
    const { code = "", path: failed = path } = error as NodeJS.ErrnoException;
    const failure = failed === path && FAILURES[code];
    throw failure ? new Refusal(failure) : error;
  }
}
