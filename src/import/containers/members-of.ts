import type { FileHandle } from "node:fs/promises";
import { type Cleanups, fileBytes } from "./source.js";
import { type Member, Unpacker } from "./unpacker.js";

/** The tables in an open file: itself, unless it is an archive. `onProgress` is told the share that has been read. */
export async function* membersOf(
  name: string,
  file: FileHandle,
  cleanups: Cleanups,
  onProgress: (share: number) => void = () => undefined,
): AsyncIterable<Member> {
  const { size } = await file.stat();
  async function* bytes(): AsyncIterable<Buffer> {
    let done = 0;
    for await (const chunk of fileBytes(file)) {
      onProgress((done += chunk.length) / size);
      yield chunk;
    }
  }
  yield* new Unpacker(size, cleanups, onProgress).members({ name, bytes: bytes(), file });
}
