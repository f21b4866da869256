import { printable } from "../../runtime/text/printable.js";
import type { Cell, Table } from "../../table/table.js";

/** Writes a table for reading, page by page. The first page sets the columns' widths. */
export function alignedLines(first: Table): (rows: Cell[][]) => string {
  const columns = first.columns.map((name, index) => ({
    width: first.rows.reduce((most, row) => Math.max(most, show(row[index]).length), name.length),
    numeric: first.rows.some((row) => typeof row[index] === "number"),
  }));
  const line = (row: Cell[]): string =>
    columns
      .map(({ width, numeric }, index) => show(row[index])[numeric ? "padStart" : "padEnd"](width))
      .join("  ")
      .trimEnd();
  return (rows) => rows.map((row) => `${line(row)}\n`).join("");
}

function show(cell: Cell): string {
  if (typeof cell !== "number") return printable(String(cell ?? ""));
  return String(Math.abs(cell) >= 1000 ? Math.round(cell * 10) / 10 : Number(cell.toPrecision(4)));
}
