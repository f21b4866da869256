import { quote } from "../../runtime/reprise-error.js";
import { inMebibytes, LIMITS } from "../limits.js";
import { Refusal } from "../refusal.js";
import type { Header } from "./find-header.js";
import { isBlank, splitCells } from "./split-cells.js";
import { numberedColumn, type RawRow, type RawTable } from "./table.js";

const QUOTE_FAULTS: Partial<Record<string, string>> = {
  MissingQuotes: "a quoted value has no closing quote; the file may be cut short",
  InvalidQuotes:
    "a quoted value goes on after its closing quote, so the rows cannot be told apart; " +
    "a spreadsheet may have damaged the file, so import the original",
};

const TOTALS = /^\s*(?:grand )?totals?:?\s*$/i;

const place = (line: number): string => `line ${line}`;

function lineBreaksIn(cells: string[]): number {
  let count = 0;
  for (const cell of cells)
    for (let at = cell.indexOf("\n"); at >= 0; at = cell.indexOf("\n", at + 1)) count++;
  return count;
}

function tooLong(line: number): Refusal {
  const limit = inMebibytes(LIMITS.rowCharacters);
  return new Refusal(`the row is longer than ${limit}, the limit; a quote may be unclosed`, place(line));
}

async function* delimitedRows(
  chunks: AsyncIterable<string>,
  header: Header,
  columns: string[],
): AsyncIterable<RawRow[]> {
  const width = columns.findLastIndex((name) => name.trim() !== "") + 1;
  let rowsAbove = header.rowsAbove;
  let line = 1;
  let unfinished = "";

  function rowsOf(text: string, isEnd: boolean): RawRow[] {
    const { data, errors, meta } = splitCells(text, header, isEnd);
    const hasQuotes = text.includes('"');
    const rows: RawRow[] = [];
    // An error in the unfinished row may be no more than the place where the chunk ends.
    const error = errors.find(({ row = 0 }) => row < data.length);
    if (data.length > 0 && data[0].join(",").length > LIMITS.rowCharacters) throw tooLong(line);

    for (const cells of error ? data.slice(0, error.row) : data) {
      const position = line;
      line += hasQuotes ? 1 + lineBreaksIn(cells) : 1;
      if (rowsAbove-- > 0 || isBlank(cells) || isHeaderAgain(cells)) continue;
      const fits = cells.length === width || (cells.length > width && isBlank(cells.slice(width)));
      const fault = fits
        ? undefined
        : `expected ${width} values but found ${cells.length}, in ${quote(cells.join(header.separator))}`;
      rows.push({ columns, cells, position, fault });
    }
    if (error) throw new Refusal(QUOTE_FAULTS[error.code] ?? error.message, place(line));
    unfinished = text.slice(meta.cursor);
    if (unfinished.length > LIMITS.rowCharacters) throw tooLong(line);
    return rows;
  }

  /** The header comes again where several files were joined into one. */
  function isHeaderAgain(cells: string[]): boolean {
    return (
      cells[width - 1] === header.columns[width - 1] &&
      cells.every((cell, at) => cell.trim() === header.columns[at]?.trim())
    );
  }

  for await (const chunk of chunks) yield rowsOf(unfinished + chunk, false);
  yield rowsOf(unfinished, true);
}

/** A spreadsheet's last row may hold sums, and would then add a user or a track called Total. */
async function* markingTotals(batches: AsyncIterable<RawRow[]>): AsyncIterable<RawRow[]> {
  let last: RawRow | undefined;
  for await (const batch of batches) {
    if (last) batch.unshift(last);
    last = TOTALS.test(batch.at(-1)?.cells[0] ?? "") ? batch.pop() : undefined;
    yield batch;
  }
  if (last) yield [{ ...last, fault: "it looks like a row of totals; remove it" }];
}

/**
 * Reads CSV and its like, passing over blank rows. `positions` are the numbers by which `--map` names columns. Those
 * columns are renamed by `numberedColumn`, unless the header has that very number as a name.
 */
export function delimitedTable(text: AsyncIterable<string>, header: Header, positions: string[]): RawTable {
  if (header.columns.length > LIMITS.columns)
    throw new Refusal(`it has more than ${LIMITS.columns} columns, the limit`);
  const numbered = positions.filter((position) => !header.columns.includes(position)).map(Number);
  const columns = header.columns.map((name, at) =>
    numbered.includes(at + 1) ? numberedColumn(at + 1) : name,
  );
  const rows = delimitedRows(text, header, columns);
  return {
    columns,
    batches: /id\s*$/i.test(header.columns[0]) ? markingTotals(rows) : rows,
    place,
    separator: header.separator.at(0),
  };
}
