import { basename } from "node:path";
import type { Transaction } from "../../db/transaction.js";
import type { Writer } from "../../db/writer.js";
import { Erasures } from "../../erasure/erasures.js";
import { HIDDEN, hideErasedIds } from "../../erasure/hide-ids.js";

/** What became of a file's rows of one kind. `stored`, `present` and `leftOut` add up to `read`. */
export interface ImportCounts {
  kind: string;
  read: number;
  /** For a removal, the rows that were taken out. */
  stored: number;
  /** The rows that were repeated or already there. For a removal, those repeated or not held by that import. */
  present: number;
  /** By reason. */
  leftOut: Record<string, number>;
}

export interface PastImport extends ImportCounts {
  importedAt: Date;
  file: string;
  removed: boolean;
  /** The options that bear on how it was read, each as its flag and then, after a space, any value. */
  options: string[];
}

/** `owner` is the user whose own export the file is, if it is one. No erased id enters the list. */
export async function recordImport(
  writer: Writer,
  entry: Omit<PastImport, "importedAt">,
  owner: string | null,
): Promise<void> {
  const { kind, removed, read, stored, present, leftOut } = entry;
  await writer.holdOffErasure();
  const isErased = owner !== null && (await Erasures.of(writer, [owner])).leavesOut(owner, null);
  const file = isErased ? HIDDEN : await hideErasedIds(writer, entry.file);
  const options = await hideErasedInOptions(writer, entry.options);
  await writer.run(
    `insert into imports (file, kind, removed, options, read, stored, present, left_out, owner)
     values ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
    [file, kind, removed, options, read, stored, present, JSON.stringify(leftOut), isErased ? null : owner],
  );
}

/**
 * Takes erased ids out of the list, and the names of these users' own files. `search` says which entries to
 * look through: all, or only those that hold one of `ids`.
 */
export async function hideErasedInImports(
  writer: Writer,
  ids: string[],
  search: "all" | "theirs",
): Promise<void> {
  await writer.run("update imports set file = $2, owner = null where owner = any($1)", [ids, HIDDEN]);
  const entries = await writer.rows<Pick<PastImport, "file" | "options">>(
    `select distinct file, options from imports
     where $2 or exists (
       select from unnest($1::text[]) as id, unnest(options || file) as text where strpos(normalize(text), id) > 0)`,
    [ids, search === "all"],
  );
  for (const { file, options } of entries) {
    await writer.run(
      "update imports set file = $3, options = $4 where (file, options) = ($1, $2) and (file, options) <> ($3, $4)",
      [file, options, await hideErasedIds(writer, file), await hideErasedInOptions(writer, options)],
    );
  }
}

/** An option's flag, and its value if it has one. */
export function splitOption(option: string): [flag: string, value?: string] {
  const space = option.indexOf(" ");
  return space < 0 ? [option] : [option.slice(0, space), option.slice(space + 1)];
}

/** Flags stay as they are, even if one spells an erased id. */
export async function hideErasedInOptions(transaction: Transaction, options: string[]): Promise<string[]> {
  const hidden: string[] = [];
  for (const [flag, value] of options.map(splitOption))
    hidden.push(value === undefined ? flag : `${flag} ${await hideErasedIds(transaction, value)}`);
  return hidden;
}

/** Oldest first. */
export function pastImports(reader: Transaction, which: "all" | "untraced" = "all"): Promise<PastImport[]> {
  return reader.rows(
    `select imported_at as "importedAt", file, kind, removed, options, read, stored, present, left_out as "leftOut"
     from imports ${which === "untraced" ? "where is_untraced" : ""} order by number`,
  );
}

/** All that the list of imports knows a file by. */
export type FileListing = Pick<PastImport, "file" | "kind" | "options" | "read">;

/** Whether the last that was done with a file of this name, read in this way, was to remove it. */
export async function wasRemoved(
  transaction: Transaction,
  { file, kind, options, read }: FileListing,
): Promise<boolean> {
  const alike = await transaction.rows<Pick<PastImport, "file" | "removed">>(
    "select file, removed from imports where kind = $1 and options @> $2 and options <@ $2 and read = $3 order by number",
    [kind, options, read],
  );
  return alike.findLast((entry) => basename(entry.file) === basename(file))?.removed ?? false;
}
