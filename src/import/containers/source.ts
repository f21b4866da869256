import { randomUUID } from "node:crypto";
import { type FileHandle, open, unlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Each read waits for another thread, so they are large. A chunk's rows are in memory together, so chunks are small. */
const READ_BYTES = 1024 * 1024;
const CHUNK_BYTES = 64 * 1024;

/** A file's content, or that of a member of an archive. */
export interface Source {
  /** As messages name it: the path, then any path within an archive. */
  name: string;
  bytes: AsyncIterable<Buffer>;
  /** Where the bytes can also be read in any order. */
  file?: FileHandle;
}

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

/** What to close once a file has been imported, or refused. */
export type Cleanups = (() => unknown)[];
