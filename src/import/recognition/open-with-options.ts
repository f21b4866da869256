import { spellingKey } from "../../runtime/text/spelling-key.js";
import { itemsOf, cellText, isRecord } from "../containers/flattener.js";
import { isPosition } from "../containers/numbered-columns.js";
import { openTable, type TableContext } from "../containers/open-table.js";
import { type RawTable, addColumns, type RawRow } from "../containers/table.js";
import type { Member } from "../containers/unpacker.js";
import { FORMATS } from "../formats/index.js";
import type { ImportOptions } from "../options.js";
import { fieldsNamed } from "./detect-format.js";

export type OpenContext = Pick<TableContext, "cleanups" | "onProgress">;

/** Opens a file as a table, with what the options and the formats say of its layout. */
export async function openWithOptions(
  member: Member,
  options: ImportOptions,
  context: OpenContext,
): Promise<RawTable> {
  const { map = [] } = options;
  const byName = { map: map.filter(([column]) => !isPosition(column)) };
  const table = await openTable(member, {
    ...context,
    encoding: options.encoding,
    firstRow: options.firstRow,
    positions: map.map(([column]) => column).filter(isPosition),
    fieldsNamed: (cells) => fieldsNamed(cells, byName),
    implied: FORMATS.flatMap(({ impliedHeader }) => impliedHeader ?? []),
    nestings: FORMATS.flatMap(({ nesting }) => (nesting ? [nesting] : [])),
  });
  return withListItems(table, options);
}

/** A list's column and the steps into it, as in `artists[0].name` or `artists.0.name`. */
const INTO_LIST = /^(.+?)((?:\[\d+\]|\.\d+(?=$|[.[])).*)$/;

function stepInto(value: unknown, step: string): unknown {
  if (Array.isArray(value)) return value[Number(step)];
  if (!isRecord(value)) return undefined;
  return Object.entries(value).find(([key]) => spellingKey(key) === spellingKey(step))?.[1];
}

/** Adds a column for each `--map` that reaches into a list. It is empty in a row that has no such item. */
function withListItems(table: RawTable, { map = [] }: ImportOptions): RawTable {
  const named = (name: string): string[] =>
    table.columns.filter((own) => spellingKey(own) === spellingKey(name));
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
