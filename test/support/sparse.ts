import { SparseWriter } from "../../src/stats/linear/sparse-rows.js";

/** The entries of a matrix that are not 0. */
export function sparse(matrix) {
  const writer = new SparseWriter(matrix.length, matrix.flat().length);
  for (const row of matrix) {
    row.forEach((value, column) => value !== 0 && writer.add(column, value));
    writer.endRow();
  }
  return writer.finish();
}
