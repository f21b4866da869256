import { sumOf } from "../../runtime/collections/sum-of.js";
import { fieldCollector, type Parent, type ParsedOperation } from "../../server/selections.js";
import type { Cell, Table } from "../../table/table.js";

/** A field of the answer. One without fields of its own is a column. */
interface Shape {
  path: string[];
  fields: Shape[];
  width: number;
}

/**
 * An answer as a table: a row for each item of its innermost list, with the fields around it repeated. The
 * columns come from the operation and not from the data, so every page has the same.
 */
export function tabulate(operation: ParsedOperation, data: unknown): Table {
  const fieldsBelow = fieldCollector(operation);
  const shapeOf = (parents: Parent[], path: string[]): Shape => {
    const fields = Array.from(fieldsBelow(parents), ([key, nodes]) => shapeOf(nodes, [...path, key]));
    return { path, fields, width: sumOf(fields, "width") || 1 };
  };
  const shape = shapeOf([operation.definition], []);
  return { columns: nameColumns(columnPaths(shape)), rows: expand(shape, data).rows };
}

function columnPaths({ path, fields }: Shape): string[][] {
  return fields.length === 0 ? [path] : fields.flatMap(columnPaths);
}

/** Dotted paths, without the start that all share, and without `nodes` unless names would then clash. */
function nameColumns(paths: string[][]): string[] {
  const shared = paths[0].findIndex((key, depth) =>
    paths.some((path) => path[depth] !== key || path.length === depth + 1),
  );
  const names = paths.map((path) => path.slice(shared).join("."));
  const short = names.map((name) => name.replace(/(?<=^|\.)nodes\./, ""));
  return new Set(short).size === short.length ? short : names;
}

/** `list` is the path of the list that the rows come from, if there is one. */
function expand(shape: Shape, value: unknown): { rows: Cell[][]; list?: string } {
  if (value === null || value === undefined) return { rows: [] };
  if (shape.fields.length === 0)
    return { rows: [[typeof value === "object" ? JSON.stringify(value) : (value as Cell)]] };
  if (Array.isArray(value))
    return { rows: value.flatMap((item) => expand(shape, item).rows), list: shape.path.join(".") };

  const parts = shape.fields.map((field) => ({
    field,
    ...expand(field, (value as Record<string, unknown>)[field.path[field.path.length - 1]]),
  }));
  const lists = parts.flatMap(({ list }) => list ?? []);
  if (lists.length > 1) {
    throw new Error(
      `${lists[0]} and ${lists[1]} are separate lists, and a table holds one. Ask for one, or use --format json.`,
    );
  }
  // An item stays even if a list inside it is empty, but an empty list alone gives no row.
  const least = lists.length === parts.length ? 0 : 1;
  const rows = Array.from({ length: Math.max(least, ...parts.map((part) => part.rows.length)) }, (_, index) =>
    parts.flatMap(
      ({ field, rows, list }) => rows.at(list ? index : 0) ?? Array<Cell>(field.width).fill(null),
    ),
  );
  return { rows, list: lists.at(0) };
}
