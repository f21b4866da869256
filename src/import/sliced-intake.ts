import { crc32 } from "node:zlib";
import type { Writer } from "../store/db/writer.js";
import type { Intake, Saved } from "./format.js";
import type { Row } from "./row.js";

const ROWS_A_SLICE = 100_000;
const BYTES_A_SLICE = 32_000_000;

/** Rows that have owners are dealt to so many piles, each of which is far smaller than a slice. */
const PILES = 1024;

/** Rows that are saved together, as the bytes of their JSON, which take far less memory than their objects. */
interface Pile {
  rows: number;
  packed: Buffer[];
  /** The JSON of the rows that are not packed yet. */
  loose: string[];
}

/**
 * As `rowsIntake`, for a table of any length whose rows can be saved a slice at a time. With `ownerOf`, all the rows
 * of one owner are in one slice, in the file's order.
 */
export function slicedIntake<T>(
  read: (row: Row) => T,
  save: (writer: Writer, rows: T[]) => Promise<Omit<Saved, "leftOut" | "note">>,
  ownerOf?: (row: T) => string,
): Intake {
  const piles = new Map<number, Pile>();
  let [packings, looseRows, looseBytes] = [0, 0, 0];

  function pack(): void {
    for (const { packed, loose } of piles.values())
      if (loose.length > 0) packed.push(Buffer.from(`[${loose.splice(0).join()}]`));
    [packings, looseRows, looseBytes] = [packings + 1, 0, 0];
  }

  return {
    add(row) {
      const value = read(row);
      const json = JSON.stringify(value);
      const number = ownerOf ? crc32(ownerOf(value)) % PILES : packings;
      const pile = piles.get(number) ?? { rows: 0, packed: [], loose: [] };
      piles.set(number, pile);
      pile.rows++;
      pile.loose.push(json);
      if (isFull(++looseRows, (looseBytes += json.length))) pack();
      return undefined;
    },
    async save(writer, onProgress) {
      pack();
      const total = { stored: 0, duplicates: 0, erased: 0 };
      for (const slice of slicesOf(piles.values())) {
        const rows = slice.flatMap((bytes) => JSON.parse(bytes.toString()) as T[]);
        const { stored, duplicates, erased = 0 } = await save(writer, rows);
        onProgress((total.stored += stored) + (total.duplicates += duplicates) + (total.erased += erased));
      }
      return total;
    },
  };
}

function isFull(rows: number, bytes: number): boolean {
  return rows >= ROWS_A_SLICE || bytes > BYTES_A_SLICE;
}

/** Whole piles, as many at a time as fill a slice. */
function* slicesOf(piles: Iterable<Pile>): Generator<Buffer[]> {
  let [slice, rows, bytes]: [Buffer[], number, number] = [[], 0, 0];
  for (const pile of piles) {
    slice.push(...pile.packed);
    rows += pile.rows;
    for (const { length } of pile.packed) bytes += length;
    if (!isFull(rows, bytes)) continue;
    yield slice;
    [slice, rows, bytes] = [[], 0, 0];
  }
  if (slice.length > 0) yield slice;
}
