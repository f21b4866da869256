/**
 * A function that writes a row of a table as a line, with each column as wide as its widest cell in `rows`.
 * The columns at the positions in `flushRight` are padded on the left, as numbers are.
 */
export function aligner(rows: string[][], flushRight: number[] = []): (row: string[]) => string {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, at) => (widths[at] = Math.max(widths.at(at) ?? 0, cell.length)));
  const pad = (cell: string, at: number): string =>
    flushRight.includes(at) ? cell.padStart(widths[at]) : cell.padEnd(widths[at]);
  return (row) => row.map(pad).join("  ").trimEnd();
}

/** Prints a whole table, indented. */
export function printAligned(rows: string[][], flushRight?: number[]): void {
  const line = aligner(rows, flushRight);
  for (const row of rows) console.log(`  ${line(row)}`);
}
