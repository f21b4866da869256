import { randomUUID } from "node:crypto";
import { type FileHandle, open, unlink, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createReadStream } from "node:fs";
import { Refusal } from "../refusal.js";

/**
 * Reads are large because each waits for another thread. Chunks are small because a chunk's rows are in memory
 * together.
 */
const READ_BYTES = 1024 * 1024;
const CHUNK_BYTES = 64 * 1024;

export const STANDARD_INPUT = "-";

const FAILURES: Partial<Record<string, string>> = {
  ENOENT: "there is no such file",
  ENOTDIR: "there is no such file",
  EACCES: "you have no permission to read it",
  EISDIR: "it is a link to a folder; name the folder itself",
};

/** What to close once a file has been imported, or refused. */
export type Cleanups = (() => unknown)[];

/** The bytes of `file` from `start` up to `end`. Unlike a read stream, it leaves the file open if dropped. */
export async function* fileBytes(file: FileHandle, start = 0, end = Infinity): AsyncIterable<Buffer> {
  for (let position = start; position < end;) {
    const length = Math.min(position === start ? CHUNK_BYTES : READ_BYTES, end - position);
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.allocUnsafe(length), position });
    if (bytesRead === 0) return;
    position += bytesRead;
    for (let at = 0; at < bytesRead; at += CHUNK_BYTES)
      yield buffer.subarray(at, Math.min(at + CHUNK_BYTES, bytesRead));
  }
}

/** Copies a stream to a file that has no name, so that not even a killed process leaves it behind. */
export async function spool(bytes: AsyncIterable<Buffer>, cleanups: Cleanups): Promise<FileHandle> {
  const path = join(tmpdir(), `reprise-${randomUUID()}`);
  const file = await open(path, "wx+", 0o600);
  cleanups.push(() => file.close());
  await unlink(path);
  for await (const chunk of bytes) await file.appendFile(chunk);
  return file;
}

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
