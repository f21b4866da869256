import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import type { FileHandle } from "node:fs/promises";
import { inMebibytes, LIMITS } from "../limits.js";
import { Refusal } from "../refusal.js";
import { isDataFile } from "./data-files.js";
import { type Cleanups, spool, fileBytes } from "./open-file.js";
import { peek } from "./peek.js";

/** A file's content, or that of a member of an archive. */
interface Content {
  /** As messages name it: the path, then any path within an archive. */
  name: string;
  bytes: AsyncIterable<Buffer>;
  /** Where the bytes can also be read in any order. */
  file?: FileHandle;
}

export interface Member extends Content {
  type: "text" | "parquet" | "other";
  inZip: boolean;
}

async function* gunzip(bytes: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  try {
    // A failure anywhere in the pipeline also fails the reading of its last stream.
    yield* pipeline(bytes, createGunzip({ chunkSize: 64 * 1024 }), () => undefined);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code?.startsWith("Z_") ? new Refusal(`the gzip is damaged or cut short (${message})`) : error;
  }
}

/** Opens the gzips and zips in one file, known by their first bytes, within one allowance for them all. */
class Unpacker {
  private readonly allowance: number;
  private expanded = 0;

  constructor(
    packedSize: number,
    private readonly cleanups: Cleanups,
    /** Told the share of the outermost zip that has been read. */
    private readonly onProgress: (share: number) => void,
  ) {
    this.allowance = Math.max(LIMITS.freeExpansionBytes, LIMITS.expansion * packedSize);
  }

  async *members(content: Content, depth = 0, inZip = false): AsyncIterable<Member> {
    if (depth > LIMITS.archiveDepth)
      throw new Refusal(`archives are nested more than ${LIMITS.archiveDepth} deep`);
    const [head, bytes] = await peek(content.bytes, 4);
    const magic = Buffer.concat(head).toString("latin1", 0, 4);
    const { name } = content;

    if (magic.startsWith("\x1f\x8b")) {
      yield* this.members({ name, bytes: this.counted(gunzip(bytes)) }, depth + 1, inZip);
    } else if (magic === "PK\x03\x04" || magic === "PK\x05\x06") {
      yield* this.zipped({ ...content, bytes }, depth);
    } else {
      yield { ...content, bytes, inZip, type: magic === "PAR1" ? "parquet" : "text" };
    }
  }

  private async *zipped(zip: Content, depth: number): AsyncIterable<Member> {
    const { zipMembers } = await import("./zip-members.js");
    const members = await zipMembers(zip.file ?? (await spool(zip.bytes, this.cleanups)));
    if (members.some(({ path }) => path === "xl/workbook.xml" || path === "content.xml"))
      throw new Refusal("it is a spreadsheet's workbook; save the sheet as CSV");
    const total = members.reduce((sum, { path, size }) => sum + (isDataFile(path) ? size : 0), 0);
    this.expand(total);

    let done = 0;
    for (const { path, size, bytes } of members) {
      const member = { name: `${zip.name}/${path}`, bytes };
      if (!isDataFile(path)) {
        yield { ...member, inZip: true, type: "other" };
        continue;
      }
      yield* this.members(member, depth + 1, true);
      if (depth === 0) this.onProgress((done += size) / total);
    }
  }

  private async *counted(bytes: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
    for await (const chunk of bytes) {
      this.expand(chunk.length);
      yield chunk;
    }
  }

  private expand(size: number): void {
    this.expanded += size;
    if (this.expanded <= this.allowance) return;
    const limit = `${inMebibytes(this.allowance)}, the limit for an archive of its size`;
    throw new Refusal(`it expands past ${limit}; if you trust it, unpack it first`);
  }
}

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
