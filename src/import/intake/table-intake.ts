import { crc32 } from "node:zlib";
import type { Writer } from "../../store/db/writer.js";
import { LIMITS } from "../limits.js";
import { Refusal } from "../refusal.js";
import type { Row } from "../rows/row.js";
import { type Intake, type Saved, type SavedCounts, saveGroups } from "./intake.js";

/**
 * The intake of a table that is held in memory and saved all at once. `read` gives a row's validated item, or else the
 * reason that the row is left out, as text.
 */
export function tableIntake<Item>(
  read: (row: Row) => Item | string,
  save: (writer: Writer, items: Item[]) => Promise<Saved>,
  mostRows: number = LIMITS.rowsInMemory,
): Intake {
  const items: Item[] = [];
  return {
    add(row) {
      const item = read(row);
      if (typeof item === "string") return item;
      if (items.push(item) > mostRows)
        throw new Refusal(`it has more than ${mostRows} rows, the limit for its kind; split it`);
      return undefined;
    },
    save: (writer) => save(writer, items),
  };
}

const ROWS_A_SLICE = 100_000;
const BYTES_A_SLICE = 32_000_000;

/**
 * Rows that have owners are spread over this many piles by a hash of the owner. A slice is then made of whole piles.
 */
const PILES = 1024;

/**
 * Rows that are saved together. They are packed as the bytes of their JSON, which take far less memory than objects.
 */
interface Pile {
  rows: number;
  packed: Buffer[];
  /** The JSON of the rows that are not packed yet. */
  loose: string[];
}

/**
 * The intake of a table of any length. Its rows are kept as packed JSON, and are unpacked and saved a slice at a time.
 * With `ownerOf`, all the rows of one owner are in one slice, in the file's order.
 */
export function largeTableIntake<Item>(
  read: (row: Row) => Item,
  save: (writer: Writer, rows: Item[]) => Promise<SavedCounts>,
  ownerOf?: (row: Item) => string,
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
      // Without owners, each run of rows between two packings is a pile.
      const number = ownerOf ? crc32(ownerOf(value)) % PILES : packings;
      const pile = piles.get(number) ?? { rows: 0, packed: [], loose: [] };
      piles.set(number, pile);
      pile.rows++;
      pile.loose.push(json);
      if (isFull(++looseRows, (looseBytes += json.length))) pack();
      return undefined;
    },
    save(writer, onProgress) {
      pack();
      const unpack = (bytes: Buffer): Item[] => JSON.parse(bytes.toString()) as Item[];
      return saveGroups(slicesOf(piles.values()), (slice) => save(writer, slice.flatMap(unpack)), onProgress);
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
