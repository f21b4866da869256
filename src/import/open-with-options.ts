import { isPosition } from "./containers/numbered-columns.js";
import { openTable, type TableContext } from "./containers/open-table.js";
import type { RawTable } from "./containers/table.js";
import type { Member } from "./containers/unpacker.js";
import { fieldsNamed } from "./detect-format.js";
import { FORMATS } from "./formats/index.js";
import { withListItems } from "./list-items.js";
import type { ImportOptions } from "./options.js";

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
