import Papa from "papaparse";

export interface Dialect {
  separator: string;
  /** False where a quotation mark is ordinary text, as in a plain TSV. */
  quoted: boolean;
}

/**
 * Splits text whose lines end in \n. Unless `isEnd`, a last row with no line end is left for the next call, and
 * `meta.cursor` says where it begins.
 */
export function splitCells(text: string, dialect: Dialect, isEnd: boolean): Papa.ParseResult<string[]> {
  // Papa's fast mode does not look for quotation marks. Left unset, it is used for a text that has none.
  const fastMode = dialect.quoted ? undefined : true;
  const parser = new Papa.Parser({ delimiter: dialect.separator, newline: "\n", fastMode });
  return parser.parse(text, 0, !isEnd) as Papa.ParseResult<string[]>;
}

export function isBlank(cells: readonly string[]): boolean {
  return cells.every((cell) => cell.trim() === "");
}
