import { Refusal } from "../refusal.js";
import { isNumber } from "../values/parse-number.js";
import { isTime } from "../values/parse-time.js";
import { type Dialect, isBlank, splitCells } from "./split-cells.js";
import { numberedColumn } from "./table.js";

const SEPARATORS = [",", ";", "\t", "|"];
/** Data sets are often published as TSV with no quoting, in which a song's title may begin with a quotation mark. */
const PLAIN_TSV: Dialect = { separator: "\t", quoted: false };
const ROWS_SEARCHED = 30;

export const FIRST_ROWS = ["header", "data"] as const;

/** The columns of a kind of file that has no header. */
export interface ImpliedHeader {
  columns: string[];
  /** Whether a row with that many cells is one of its rows. */
  matches: (cells: string[]) => boolean;
}

interface HeaderClues {
  /** How many known fields a row names. */
  fieldsNamed: (cells: string[]) => number;
  implied: ImpliedHeader[];
  /** The positions by which `--map` names columns. */
  positions: string[];
  firstRow?: (typeof FIRST_ROWS)[number];
}

export interface Header extends Dialect {
  columns: string[];
  /** The rows before the data: any title, and the header itself. */
  rowsAbove: number;
}

/** After ", " a quotation mark would not open a quoted value, unless the space is part of the separator. */
function withSpace(separator: string, head: string): string {
  return head.includes(`${separator} "`) &&
    !new RegExp(`[${separator}][^ \\n]`).test(head.replace(/"[^"]*"/g, '""'))
    ? `${separator} `
    : separator;
}

/**
 * The separator and the header of delimited text: the row, of the first few, that names the most fields.
 * Failing that it is a layout known by its values, or else the first row, unless that is data.
 */
export function findHeader(head: string, clues: HeaderClues): Header | undefined {
  const { fieldsNamed, implied, positions, firstRow } = clues;
  const candidates = SEPARATORS.map((separator) => withSpace(separator, head)).flatMap((separator) =>
    splitCells(head, { separator, quoted: true }, true)
      .data.slice(0, ROWS_SEARCHED)
      .map((columns, row) => ({
        separator,
        quoted: true,
        columns,
        rowsAbove: row + 1,
        named: fieldsNamed(columns),
      }))
      .filter(({ columns }) => !isBlank(columns)),
  );
  const best = candidates.toSorted((a, b) => b.named - a.named || b.columns.length - a.columns.length).at(0);
  const rows = candidates.filter(({ separator }) => separator === best?.separator);
  const naming = rows.find(({ named }) => named === best?.named);
  if (!naming || (naming.named > 1 && !firstRow)) return naming;
  const [top, ...below] = belowTitle(rows);
  // A row with a number or a time is no header, so what stands above it was not a title.
  if (firstRow === "header")
    return top.columns.some((cell) => isNumber(cell) || isTime(cell)) ? rows[0] : top;
  const known = positions.length === 0 && impliedHeader(head, implied);
  if (known) return known;

  const first = naming.named > 0 ? naming : top;
  if (!firstRow && hasHeader(first.named, top.columns, below.at(0)?.columns ?? [], positions.length > 0))
    return first;
  // A first row that is cut short has too few cells to count the columns by.
  const row = [top, ...below].find(({ columns }) => columns.length > 2 && columns.some(isTime)) ?? top;
  return { ...row, columns: row.columns.map((_, at) => numberedColumn(at + 1)), rowsAbove: 0 };
}

/** Drops any title: the rows above the first one that has several values. */
function belowTitle<Line extends Header>(rows: Line[]): Line[] {
  const start = rows.findIndex(({ columns }) => !isBlank(columns.slice(1)));
  return rows.slice(Math.max(start, 0));
}

/**
 * A first row is a header if it names a field or holds no time. When `--map` gives positions, it must hold no time, and
 * name a field or stand above one. A wrong guess would lose a row or invent one.
 */
function hasHeader(named: number, top: string[], next: string[], mapsPositions: boolean): boolean {
  if (!mapsPositions) return named > 0 || !top.some(isTime);
  if (top.some(isTime)) return false;
  if (named > 0 || next.some(isTime)) return true;
  throw new Refusal("its first row may or may not be a header; pass --first-row header or --first-row data");
}

function impliedHeader(head: string, implied: ImpliedHeader[]): Header | undefined {
  const quoted = SEPARATORS.map((separator) => ({ separator: withSpace(separator, head), quoted: true }));
  for (const dialect of [PLAIN_TSV, ...quoted]) {
    const rows = splitCells(head, dialect, true).data.slice(0, ROWS_SEARCHED);
    const found = implied.find(({ columns: { length }, matches }) =>
      rows.some(
        (cells) =>
          cells.length >= length && isBlank(cells.slice(length)) && matches(cells.map((cell) => cell.trim())),
      ),
    );
    if (found) return { ...dialect, columns: found.columns, rowsAbove: 0 };
  }
  return undefined;
}
