import Papa from "papaparse";

export interface Dialect {
  separator: string;
  /** False where a quotation mark is ordinary text, as in a plain TSV. */
  quoted: boolean;
}

interface Split {
  rows: string[][];
  errors: Papa.ParseError[];
  /** Where the text that is not yet a whole row begins. */
  rest: number;
}

/** Splits text whose lines end in \n. Unless it is the end of the file, a last row with no line end is left. */
export function splitCells(text: string, { separator, quoted }: Dialect, isEnd: boolean): Split {
  // Papa's fast mode does not look for quotation marks. Left unset, it is used for a text that has none.
  const parser = new Papa.Parser({
    delimiter: separator,
    newline: "\n",
    fastMode: quoted ? undefined : true,
  });
  const { data, errors, meta } = parser.parse(text, 0, !isEnd) as Papa.ParseResult<string[]>;
  return { rows: data, errors, rest: meta.cursor };
}

export function isBlank(cells: readonly string[]): boolean {
  return cells.every((cell) => cell.trim() === "");
}
