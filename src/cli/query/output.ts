import { print } from "graphql";
import { printable } from "../../runtime/text/printable.js";
import { csvLines } from "../../table/csv-lines.js";
import type { Cell, Table } from "../../table/table.js";
import { aligner } from "../align.js";
import { type Execute, requireData } from "./answer.js";
import { followPages } from "./follow-pages.js";
import type { ParsedOperation } from "../../server/selections.js";
import { tabulate } from "./tabulate.js";

export const OUTPUT_FORMATS = ["json", "csv", "table"] as const;

export interface OutputOptions {
  format: (typeof OUTPUT_FORMATS)[number];
  all?: boolean;
  verbatim?: boolean;
}

/** Runs an operation, and yields the text to print, a page at a time. */
export async function* output(
  operation: ParsedOperation,
  execute: Execute,
  options: OutputOptions,
): AsyncGenerator<string> {
  const { document, definition, variables } = operation;
  const whole = { query: print(document), variables, operationName: definition.name?.value };
  if (options.format === "json" && options.all) {
    for await (const { items } of followPages(operation, execute))
      yield items.map((item) => `${printable(JSON.stringify(item))}\n`).join("");
  } else if (options.format === "json") {
    const answer = await execute(whole);
    const json = JSON.stringify({ data: answer.data, errors: answer.errors }, null, 2);
    yield `${json.split("\n").map(printable).join("\n")}\n`;
    requireData(answer);
  } else {
    const pages = options.all
      ? followPages(operation, execute)
      : [{ data: requireData(await execute(whole)) }];
    let lines: ((rows: Cell[][]) => string) | undefined;
    for await (const { data } of pages) {
      const table = tabulate(operation, data);
      const rows = lines ? table.rows : [table.columns, ...table.rows];
      lines ??= linesOf(table, options);
      yield lines(rows);
    }
  }
}

function linesOf(first: Table, { format, verbatim }: OutputOptions): (rows: Cell[][]) => string {
  if (format === "table") return alignedLines(first);
  const forTerminal = (row: Cell[]): Cell[] => row.map((c) => (typeof c === "string" ? printable(c) : c));
  return (rows) => csvLines(process.stdout.isTTY ? rows.map(forTerminal) : rows, verbatim);
}

/** Writes a table for reading, page by page. The first page sets the columns' widths. */
function alignedLines({ columns, rows }: Table): (rows: Cell[][]) => string {
  const numeric = [...columns.keys()].filter((at) => rows.some((row) => typeof row[at] === "number"));
  const line = aligner([columns, ...rows.map((row) => row.map(show))], numeric);
  return (page) => page.map((row) => `${line(row.map(show))}\n`).join("");
}

function show(cell: Cell): string {
  if (typeof cell !== "number") return printable(String(cell ?? ""));
  return String(Math.abs(cell) >= 1000 ? Math.round(cell * 10) / 10 : Number(cell.toPrecision(4)));
}
