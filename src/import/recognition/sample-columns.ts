import { itemsOf, cellText, isRecord } from "../containers/flattener.js";
import type { RawRow } from "../containers/table.js";
import type { ImportOptions } from "../options.js";
import { askedProperty, bareName, mappedName } from "../rows/layout.js";

/** A column, with what the first rows hold in it. */
export interface SampledColumn {
  /** As the file spells it. */
  name: string;
  /** Its name after `--map`, in lower case, with only letters and digits. */
  key: string;
  /** Those that are not empty. */
  values: string[];
}

/** The cell, or for a list the values of its first item under the names by which `--map` reaches them. */
function namedValues(name: string, cell: string): [name: string, value: string][] {
  const item = cell.startsWith("[") ? itemsOf(cell).at(0) : undefined;
  if (item === undefined) return [[name, cell]];
  if (!isRecord(item)) return [[`${name}[0]`, cellText(item)]];
  return Object.entries(item).map(([key, value]) => [`${name}[0].${key}`, cellText(value)]);
}

/** The columns that say something of a table's kind: not those that are ignored, or declared to be attributes or properties. */
export function sampleColumns(
  header: readonly string[],
  rows: RawRow[],
  options: ImportOptions,
): SampledColumn[] {
  const columns = new Map(header.map((name): [string, string[]] => [name, []]));
  for (const row of rows) {
    for (const [name, value] of row.columns.flatMap((name, at) => namedValues(name, row.cells[at] ?? ""))) {
      if (value.trim() !== "" && !columns.get(name)?.push(value.trim())) columns.set(name, [value.trim()]);
    }
  }
  const lists = new Set([...columns.keys()].flatMap((name) => /^(.+?)\[0\]/.exec(name)?.[1] ?? []));
  return [...columns].flatMap(([name, values]) => {
    const mapped = mappedName(name, options).toLowerCase();
    const isDeclared = mapped.startsWith("attributes.") || askedProperty(mapped, options) !== undefined;
    if (mapped === "" || lists.has(name) || isDeclared) return [];
    return { name: name.trim(), key: bareName(mapped), values };
  });
}
