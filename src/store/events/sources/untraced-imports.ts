import { basename } from "node:path";
import type { Transaction } from "../../db/transaction.js";
import { hideErasedIds } from "../../erasure/hide-ids.js";
import { hideErasedInOptions, pastImports, type FileListing, type PastImport } from "./past-imports.js";

/** The options that an untraced import is listed with, if it was given them. */
const LISTED_OPTION = /^--(?:kind|encoding|timezone|repeated-hour|date-order|decimal|map) /;
/** These options leave out columns that Reprise 0.1.0 did not read either, so they make no difference to the match. */
const CHANGES_NOTHING = /^--map (?:value|event[ _-]?id)=$/i;

/** What the list says of a file that was imported before sources were noted. */
interface UntracedImport {
  wasRemoved: boolean;
  /** How many of its events were certainly new to the store. */
  added: number;
  /** The name of a later file that found some of its own events already there, or that took some out. */
  overlappedBy: string | null;
}

const coveredRows = ({ leftOut }: PastImport): number =>
  "covered by the extended history" in leftOut ? leftOut["covered by the extended history"] : 0;

/** Null unless the untraced imports have one file of this name, kind, options and number of rows. */
export async function readUntracedImport(
  transaction: Transaction,
  listing: FileListing,
): Promise<UntracedImport | null> {
  const list = await pastImports(transaction, "untraced");
  const isSameFile = await sameFileTest(transaction, listing, list);
  const last = list.findLastIndex(isSameFile);
  if (last < 0) return null;
  if (list[last].removed) return { wasRemoved: true, added: 0, overlappedBy: null };

  // Importing a file again stores nothing, so two that did store something were different files of one name.
  const lastRemoval = list.findLastIndex((entry) => isSameFile(entry) && entry.removed);
  const storing = [...list.keys()].filter(
    (at) => at > lastRemoval && isSameFile(list[at]) && list[at].stored > 0,
  );
  if (storing.length > 1) return null;
  const at = storing.at(0) ?? last;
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

/** When the last table of events was imported before sources were noted. Null if none was. */
export async function lastUntracedImport(transaction: Transaction): Promise<Date | null> {
  const [{ at }] = await transaction.rows<{ at: Date | null }>(
    "select max(imported_at) as at from imports where is_untraced and kind = 'events'",
  );
  return at;
}

/** A file may have been moved since, so its folder counts only where several listed files share its name. */
async function sameFileTest(
  transaction: Transaction,
  { file, kind, options, read }: FileListing,
  list: PastImport[],
): Promise<(entry: PastImport) => boolean> {
  const inAnyOrder = (some: string[]): string =>
    JSON.stringify(some.filter((option) => !CHANGES_NOTHING.test(option)).sort());
  const path = await hideErasedIds(transaction, file);
  const listed = options.filter((option) => LISTED_OPTION.test(option));
  const typed = inAnyOrder(await hideErasedInOptions(transaction, listed));
  const isAlike = (entry: PastImport): boolean =>
    basename(entry.file) === basename(path) &&
    entry.kind === kind &&
    entry.read === read &&
    inAnyOrder(entry.options) === typed;
  const paths = new Set(list.filter(isAlike).map((entry) => entry.file));
  return (entry) => isAlike(entry) && (paths.size === 1 || entry.file === path);
}
