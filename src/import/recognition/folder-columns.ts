import { resolve } from "node:path";
import { spellingKey } from "../../runtime/text/spelling-key.js";
import { addColumns, type RawTable } from "../containers/table.js";
import { assignments } from "../formats/tables/assignments.js";
import { events } from "../formats/tables/events.js";
import { surveys } from "../formats/tables/surveys.js";
import type { ImportOptions } from "../options.js";
import { askedProperty, fieldsOf, keysOf, mappedName } from "../rows/layout.js";

/** How Hive and Spark, and DuckDB, write a null in a folder's name. */
const NO_VALUE = ["__HIVE_DEFAULT_PARTITION__", "NULL"];

const FIELD_KEYS = [events, assignments, surveys].flatMap((format) =>
  fieldsOf(format).flatMap((field) => keysOf(format, field)),
);

/** Unlike `decodeURIComponent`, it leaves a stray % as it is. */
function unescaped(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (bytes) =>
    Buffer.from(bytes.replaceAll("%", ""), "hex").toString(),
  );
}

function partitionsOf(folders: string[]): [name: string, value: string][] {
  return folders.flatMap((folder) => {
    const at = folder.indexOf("=");
    const value = folder.slice(at + 1);
    return at > 0 ? [[unescaped(folder.slice(0, at)), NO_VALUE.includes(value) ? "" : unescaped(value)]] : [];
  });
}

/**
 * Adds the columns that a warehouse moves into folders' names, as in `event=save/part-0.parquet`. `root` is the
 * path that the user named. Folders down to it count only if they name a field, so that a backup which is kept
 * under `date=2026-08-03` does not give its users an attribute.
 */
export function withFolderColumns(
  table: RawTable,
  file: string,
  root: string,
  options: ImportOptions,
): RawTable {
  const [folders, rootParts] = [file, root].map((path) => resolve(path).split(/[/\\]/));
  folders.pop();
  const keyOf = (name: string): string => spellingKey(mappedName(name, options));
  const isWanted = (name: string): boolean =>
    FIELD_KEYS.includes(keyOf(name)) ||
    mappedName(name, options) !== name ||
    askedProperty(name, options) !== undefined;
  const own = new Set(table.columns.map(keyOf));
  const values = new Map(
    [
      ...partitionsOf(folders.slice(0, rootParts.length)).filter(([name]) => isWanted(name)),
      ...partitionsOf(folders.slice(rootParts.length)),
    ].filter(([name]) => !own.has(keyOf(name))),
  );
  const cells = [...values.values()];
  return table.columns.length === 0 ? table : addColumns(table, [...values.keys()], () => cells);
}
