import { basename } from "node:path";
import { hideErasedIds } from "../erasure/hide-ids.js";
import { hideErasedInOptions, type PastImport } from "../past-imports.js";
import type { Transaction } from "../transaction.js";

/** All that the list of imports knows a file by. */
export type FileListing = Pick<PastImport, "file" | "kind" | "options" | "read">;

/** The options that an untraced import is listed with, if it was given them. */
const LISTED_OPTION = /^--(?:kind|encoding|timezone|repeated-hour|date-order|decimal|map) /;

/** What the list says of a file that was imported before sources were noted. */
export interface UntracedImport {
  wasRemoved: boolean;
  /** How many of its events were certainly new to the store. */
  added: number;
  /** The name of a later file that found some of its own events already there, or that took some out. */
  overlappedBy: string | null;
}

const coveredRows = ({ leftOut }: PastImport): number =>
  "covered by the extended history" in leftOut ? leftOut["covered by the extended history"] : 0;

/** Null if no untraced import has the file's name, kind, options and number of rows. Its folder does not matter. */
export async function readUntracedImport(
  transaction: Transaction,
  listing: FileListing,
): Promise<UntracedImport | null> {
  const list = await transaction.rows<PastImport>(
    `select file, kind, removed, options, read, stored, present, left_out as "leftOut"
     from imports where is_untraced order by number`,
  );
  const isSameFile = await sameFileTest(transaction, listing);
  const last = list.findLastIndex(isSameFile);
  if (last < 0) return null;
  if (list[last].removed) return { wasRemoved: true, added: 0, overlappedBy: null };

  // Importing it again stored nothing, so the import to judge is the last that did store something.
  const storing = list.findLastIndex((entry) => isSameFile(entry) && entry.stored > 0 && !entry.removed);
  const at = storing < 0 ? last : storing;
  const isOtherOfItsKind = (entry: PastImport): boolean => entry.kind === listing.kind && !isSameFile(entry);
  // The list does not say whether a covered account play was new, so it counts only if no other file could have it.
  const covered = list.slice(0, at).some(isOtherOfItsKind) ? 0 : coveredRows(list[at]);
  const mayOverlap = (entry: PastImport): boolean =>
    entry.removed
      ? entry.stored > 0
      : !isSameFile(entry) && (entry.present > 0 || (isOtherOfItsKind(entry) && coveredRows(entry) > 0));
  return {
    wasRemoved: false,
    added: list[at].stored + covered,
    overlappedBy: list.slice(at + 1).find(mayOverlap)?.file ?? null,
  };
}

async function sameFileTest(
  transaction: Transaction,
  { file, kind, options, read }: FileListing,
): Promise<(entry: PastImport) => boolean> {
  const inAnyOrder = (some: string[]): string => JSON.stringify([...some].sort());
  const name = basename(await hideErasedIds(transaction, file));
  const listed = options.filter((option) => LISTED_OPTION.test(option));
  const typed = inAnyOrder(await hideErasedInOptions(transaction, listed));
  return (entry) =>
    basename(entry.file) === name &&
    entry.kind === kind &&
    entry.read === read &&
    inAnyOrder(entry.options) === typed;
}
