import type { Writer } from "../db/writer.js";
import { Erasures } from "./erasures.js";

/**
 * The rows that no erasure leaves out, and how many one does. `timeOf` gives null for an undated row. A write of
 * users' rows begins here, before it creates any key.
 */
export async function admitRows<Row>(
  writer: Writer,
  given: readonly Row[],
  userOf: (row: Row) => string,
  timeOf: (row: Row) => number | null = () => null,
): Promise<{ rows: readonly Row[]; erased: number }> {
  const ids = given.map(userOf);
  await writer.holdOffErasure();
  const erasures = await Erasures.of(writer, ids);
  const rows = erasures.isEmpty
    ? given
    : given.filter((row) => !erasures.leavesOut(userOf(row), timeOf(row)));
  return { rows, erased: given.length - rows.length };
}
