import { parseExactly } from "../runtime/text/exact-json.js";
import { addColumns } from "./containers/add-columns.js";
import { cellText, isRecord } from "./containers/flattener.js";
import type { RawRow, RawTable } from "./containers/table.js";
import { columnKey } from "./layout.js";
import type { ImportOptions } from "./options.js";

/** A list's column and the steps into it, as in `artists[0].name` or `artists.0.name`. */
const INTO_LIST = /^(.+?)((?:\[\d+\]|\.\d+(?=$|[.[])).*)$/;

/** The items of a cell that holds a list as JSON; none for any other cell. */
export function itemsOf(cell: string): unknown[] {
  try {
    const list = parseExactly(cell);
    return Array.isArray(list) ? list : [];
  } catch {
    return [];
  }
}

function stepInto(value: unknown, step: string): unknown {
  if (Array.isArray(value)) return value[Number(step)];
  if (!isRecord(value)) return undefined;
  return Object.entries(value).find(([key]) => columnKey(key) === columnKey(step))?.[1];
}

/** Adds a column for each `--map` that reaches into a list. It is empty in a row that has no such item. */
export function withListItems(table: RawTable, { map = [] }: ImportOptions): RawTable {
  const named = (name: string): string[] => table.columns.filter((own) => columnKey(own) === columnKey(name));
  const paths = map.flatMap(([path]) => {
    const [, list = "", steps = ""] = INTO_LIST.exec(path) ?? [];
    if (steps === "" || named(list).length === 0 || named(path).length > 0) return [];
    return { path, lists: named(list), steps: steps.split(/[.[\]]+/).filter(Boolean) };
  });
  const cellsOf = ({ columns, cells }: RawRow): string[] =>
    paths.map(({ lists, steps }) => {
      const cell = cells[columns.findIndex((column) => lists.includes(column))] ?? "";
      return cellText(steps.reduce<unknown>(stepInto, itemsOf(cell)));
    });
  return addColumns(
    table,
    paths.map(({ path }) => path),
    cellsOf,
  );
}
