import type { RawRow, RawTable } from "./containers/table.js";
import type { Format } from "./format.js";
import { durationField, Layout } from "./layout.js";
import type { ImportOptions } from "./options.js";
import { Row, type RowContext } from "./row.js";

/** JSON records may each have other keys, or the same in another order. */
const LAYOUTS_KEPT = 256;

/** A function that presents the rows of a table as rows of `format`. */
export function rowMaker(
  file: string,
  { separator }: RawTable,
  format: Format,
  options: ImportOptions,
): (raw: RawRow) => Row {
  const context: RowContext = {
    file,
    separator,
    dateOrder: options.dateOrder,
    repeatedHour: options.repeatedHour,
    timezone: format.isService ? undefined : options.timezone,
    decimal: separator ? options.decimal : undefined,
    fieldInSeconds: options.durationUnit === "seconds" ? durationField(format) : undefined,
  };
  const layouts = new Map<string, Layout>();
  let current: { columns: readonly string[]; layout: Layout } | undefined;
  return ({ columns, cells }) => {
    if (columns !== current?.columns) {
      const key = JSON.stringify(columns);
      current = { columns, layout: layouts.get(key) ?? new Layout(columns, format, options) };
      if (layouts.size < LAYOUTS_KEPT) layouts.set(key, current.layout);
    }
    return new Row(cells, current.layout, context);
  };
}
