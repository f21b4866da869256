import type { FileHandle } from "node:fs/promises";
import { Readable } from "node:stream";
import { crc32 } from "node:zlib";
import yauzl from "yauzl";
import { LIMITS } from "../limits.js";
import { Refusal } from "../refusal.js";
import { fileBytes } from "./open-file.js";

interface ZipMember {
  path: string;
  /** Unpacked, in bytes. */
  size: number;
  bytes: AsyncIterable<Buffer>;
}

/** By their numbers in PKWARE's APPNOTE, section 4.4.5. */
const COMPRESSIONS: Partial<Record<number, string>> = {
  9: "Deflate64",
  12: "bzip2",
  14: "LZMA",
  93: "Zstandard",
  95: "XZ",
  98: "PPMd",
};

class FileReader extends yauzl.RandomAccessReader {
  constructor(private readonly file: FileHandle) {
    super();
  }

  override _readStreamForRange(start: number, end: number): Readable {
    return Readable.from(fileBytes(this.file, start, end), { objectMode: false });
  }
}

function damaged(cause: unknown): Refusal {
  return cause instanceof Refusal
    ? cause
    : new Refusal(`the zip is damaged or cut short (${(cause as Error).message})`);
}

/** yauzl checks a member's size but not its checksum. */
async function* checkedBytes(zip: yauzl.ZipFile, entry: yauzl.Entry): AsyncIterable<Buffer> {
  if (entry.isEncrypted()) throw new Refusal("it is encrypted; unpack the zip and import its folder");
  if (!entry.canDecodeFileData()) {
    const method = COMPRESSIONS[entry.compressionMethod] ?? `method ${entry.compressionMethod}`;
    throw new Refusal(
      `it is compressed with ${method}, which Reprise cannot read; unpack the zip and import its folder`,
    );
  }
  let checksum = 0;
  try {
    for await (const chunk of (await zip.openReadStreamPromise(entry)) as AsyncIterable<Buffer>) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
  } catch (error) {
    throw damaged(error);
  }
  if (checksum !== entry.crc32) throw damaged(new Error("wrong checksum"));
}

/**
 * yauzl's own decoding refuses a name such as Dropbox's "/" as unsafe. Nothing is unpacked to disk here, so it is safe.
 */
function pathOf({ generalPurposeBitFlag, fileNameRaw, extraFields }: yauzl.Entry): string {
  return yauzl.getFileNameLowLevel(generalPurposeBitFlag, fileNameRaw, extraFields, false);
}

/** The files in a zip, by path. None is unpacked until its bytes are read. */
export async function zipMembers(file: FileHandle): Promise<ZipMember[]> {
  const members: ZipMember[] = [];
  try {
    const { size } = await file.stat();
    const zip = await yauzl.fromRandomAccessReaderPromise(new FileReader(file), size, {
      autoClose: false,
      decodeStrings: false,
    });
    if (zip.entryCount > LIMITS.archiveMembers)
      throw new Refusal(`the zip holds ${zip.entryCount} files; the limit is ${LIMITS.archiveMembers}`);
    for await (const entry of zip.eachEntry()) {
      const path = pathOf(entry);
      if (path.endsWith("/")) continue;
      members.push({
        path: path.replace(/^\/+/, ""),
        size: entry.uncompressedSize,
        bytes: checkedBytes(zip, entry),
      });
    }
  } catch (error) {
    throw damaged(error);
  }
  return members.sort((a, b) => (a.path < b.path ? -1 : 1));
}
