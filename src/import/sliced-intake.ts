import type { Writer } from "../store/writer.js";
import type { Intake, Saved } from "./format.js";
import type { Row } from "./row.js";

const ROWS_A_SLICE = 100_000;
const CHARACTERS_A_SLICE = 32_000_000;

/**
 * As `rowsIntake`, for a table of any length whose rows can be saved a slice at a time. Full slices wait as the
 * bytes of their JSON, which take far less memory than their objects.
 */
export function slicedIntake<T>(
  read: (row: Row) => T,
  save: (writer: Writer, rows: T[]) => Promise<Omit<Saved, "leftOut" | "note">>,
): Intake {
  const slices: Buffer[] = [];
  let rows: string[] = [];
  let characters = 0;

  function closeSlice(): void {
    slices.push(Buffer.from(`[${rows.join()}]`));
    [rows, characters] = [[], 0];
  }

  return {
    add(row) {
      const json = JSON.stringify(read(row));
      characters += json.length;
      if (rows.push(json) === ROWS_A_SLICE || characters > CHARACTERS_A_SLICE) closeSlice();
      return undefined;
    },
    async save(writer, onProgress) {
      if (rows.length > 0) closeSlice();
      const total = { stored: 0, duplicates: 0, erased: 0 };
      for (const slice of slices) {
        const { stored, duplicates, erased = 0 } = await save(writer, JSON.parse(slice.toString()) as T[]);
        onProgress((total.stored += stored) + (total.duplicates += duplicates) + (total.erased += erased));
      }
      return total;
    },
  };
}
