import { Erasures } from "./erasure/erasures.js";
import { HIDDEN, hideErasedIds } from "./erasure/hide-ids.js";
import type { Transaction } from "./transaction.js";
import type { Writer } from "./writer.js";

/** What became of a file's rows of one kind. `stored`, `present` and `leftOut` add up to `read`. */
export interface ImportCounts {
  kind: string;
  read: number;
  /** After a removal: taken out. */
  stored: number;
  /** Already there, or repeated. After a removal: not there. */
  present: number;
  /** By reason. */
  leftOut: Record<string, number>;
}

export interface PastImport extends ImportCounts {
  importedAt: Date;
  file: string;
  removed: boolean;
  /** Those that bear on how it was read, as they would be typed. */
  options: string;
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
  const options = await hideErasedIds(writer, entry.options);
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
  for (const column of ["file", "options"]) {
    const rows = await writer.rows<{ text: string }>(
      `select distinct ${column} as text from imports
       where $2 or exists (select from unnest($1::text[]) as id where strpos(normalize(${column}), id) > 0)`,
      [ids, search === "all"],
    );
    for (const { text } of rows) {
      const hidden = await hideErasedIds(writer, text);
      if (hidden !== text)
        await writer.run(`update imports set ${column} = $2 where ${column} = $1`, [text, hidden]);
    }
  }
}

/** Oldest first. */
export function pastImports(reader: Transaction): Promise<PastImport[]> {
  return reader.rows(
    `select imported_at as "importedAt", file, kind, removed, options, read, stored, present, left_out as "leftOut"
     from imports order by number`,
  );
}
