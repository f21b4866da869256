import type { FileHandle } from "node:fs/promises";
import { join } from "node:path";
import { deserialize } from "node:v8";
import { parquetMetadataAsync, type RowGroup } from "hyparquet";
import { Piscina } from "piscina";
import { PACKAGE_ROOT } from "../../runtime/package-root.js";
import { inMebibytes, LIMITS } from "../limits.js";
import { Refusal } from "../refusal.js";
import { peek } from "./peek.js";
import { asBuffer, type OpenFile, type RowGroupTask } from "./read-row-group.js";
import type { RawRow, RawTable } from "./table.js";

/** A damaged page can make the decoder spin or run out of memory, so it runs in a thread that can be ended. */
const decoder = new Piscina<RowGroupTask, Uint8Array[]>({
  filename: join(PACKAGE_ROOT, "dist/src/import/containers/read-row-group.js"),
  minThreads: 0,
  maxThreads: 1,
  idleTimeout: 1000,
});

/**
 * The milliseconds allowed for decoding a row group, which is many times what it should take. Refuses one past the
 * limits.
 */
function timeAllowed({ num_rows: rows, columns, total_byte_size: bytes }: RowGroup): number {
  const cells = Number(rows) * columns.length;
  if (cells <= LIMITS.rowGroupCells && bytes <= LIMITS.rowGroupBytes)
    return Math.ceil(20_000 + cells / 50 + Number(bytes) / 2000);
  const limit = `${LIMITS.rowGroupCells} values or ${inMebibytes(LIMITS.rowGroupBytes)}`;
  throw new Refusal(`a row group holds more than ${limit}, the limit; write it with smaller row groups`);
}

async function* parquetRows(file: OpenFile, onProgress?: (share: number) => void): AsyncIterable<RawRow[]> {
  try {
    const whole = await parquetMetadataAsync(asBuffer(file));
    const times = whole.row_groups.map(timeAllowed);
    let rowsBefore = 0;
    for (const [at, group] of whole.row_groups.entries()) {
      const metadata = { ...whole, row_groups: [group], num_rows: group.num_rows };
      const batches = await decoder.run(
        { file, metadata, rowsBefore },
        { signal: AbortSignal.timeout(times[at]) },
      );
      for (const batch of batches) yield deserialize(batch) as RawRow[];
      rowsBefore += Number(group.num_rows);
      onProgress?.(rowsBefore / Number(whole.num_rows));
    }
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const { name, message } = error as Error;
    throw new Refusal(
      `the Parquet is damaged or cut short (${name === "AbortError" ? "decoding it does not end" : message})`,
    );
  }
}

export async function parquetTable(
  handle: FileHandle,
  onProgress?: (share: number) => void,
): Promise<RawTable> {
  const file = { descriptor: handle.fd, size: (await handle.stat()).size };
  const [head, batches] = await peek(parquetRows(file, onProgress), 1);
  const columns = [...new Set(head.flat().flatMap((row) => row.columns))];
  return { columns, batches, place: (position) => `row ${position}` };
}
