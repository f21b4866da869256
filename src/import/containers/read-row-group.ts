import { readSync } from "node:fs";
import { serialize } from "node:v8";
import {
  type AsyncBuffer,
  type FileMetaData,
  parquetReadObjects,
  type ParquetParsers,
  parquetSchema,
} from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { inSlices } from "../../runtime/collections/in-slices.js";
import { parseExactly } from "../../runtime/text/exact-json.js";
import { Flattener } from "./flattener.js";
import { asRaw, holdsRawValues, rawToText } from "./raw-columns.js";
import type { RawRow } from "./table.js";

const BATCH_ROWS = 1000;
const utf8 = new TextDecoder("utf-8", { fatal: true });

/**
 * Warehouses may write the time "infinity", which no `Date` holds. As text, it is an error only in a column that is
 * read.
 */
function isoTime(milliseconds: bigint): string {
  const time = new Date(Number(milliseconds));
  return Number.isNaN(time.getTime()) ? "infinity" : time.toISOString();
}

const parsers: Partial<ParquetParsers> = {
  timestampFromMilliseconds: isoTime,
  timestampFromMicroseconds: (micros) => isoTime(micros / 1000n),
  timestampFromNanoseconds: (nanos) => isoTime(nanos / 1_000_000n),
  dateFromDays: (days) => isoTime(BigInt(days) * 86_400_000n).slice(0, 10),
  stringFromBytes: (bytes?: Uint8Array) => bytes && utf8.decode(bytes),
  jsonFromBytes: (bytes?: Uint8Array) => bytes && parseExactly(utf8.decode(bytes)),
};

/** An open file, as another thread can read it too. */
export interface OpenFile {
  descriptor: number;
  size: number;
}

export interface RowGroupTask {
  file: OpenFile;
  /** The file's metadata, cut down to this one row group. */
  metadata: FileMetaData;
  rowsBefore: number;
}

export function asBuffer({ descriptor, size }: OpenFile): AsyncBuffer {
  return {
    byteLength: size,
    slice(start, end = size) {
      const bytes = new Uint8Array(Math.min(end, size) - start);
      readSync(descriptor, bytes, 0, bytes.length, start);
      return bytes.buffer;
    },
  };
}

/**
 * The task of a worker thread. It returns batches of rows serialized, which is far smaller than their objects.
 * Times with no zone are given with none, so that `--timezone` applies.
 */
export default async function readRowGroup({
  file,
  metadata,
  rowsBefore,
}: RowGroupTask): Promise<Uint8Array[]> {
  const localTimes = metadata.schema.filter(
    ({ logical_type: type }) => type?.type === "TIMESTAMP" && !type.isAdjustedToUTC,
  );
  const records: Record<string, unknown>[] = await parquetReadObjects({
    file: asBuffer(file),
    metadata: { ...metadata, schema: metadata.schema.map(asRaw) },
    utf8: false,
    compressors,
    parsers,
  });
  if (records.length !== Number(metadata.num_rows)) throw new Error("rows are missing");
  const rawColumns = parquetSchema(metadata).children.filter(holdsRawValues);
  const flattener = new Flattener();
  let position = rowsBefore;
  const toRow = (record: Record<string, unknown>): RawRow => {
    for (const { name } of localTimes)
      if (typeof record[name] === "string") record[name] = record[name].replace(/Z$/, "");
    for (const column of rawColumns)
      record[column.element.name] = rawToText(record[column.element.name], column);
    return flattener.row(record, ++position);
  };
  return Array.from(inSlices(records, BATCH_ROWS), (some) => serialize(some.map(toRow)));
}
