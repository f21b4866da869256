import type { WriteReport } from "../../store/db/write-report.js";
import type { Writer } from "../../store/db/writer.js";
import type { OnProgress } from "../../store/events/change-entries.js";
import type { FileListing } from "../../store/events/sources/past-imports.js";
import type { RawRow } from "../containers/table.js";
import type { Row } from "../rows/row.js";
import type { EventTally } from "./event-tally.js";

/** What became of the rows that `add` kept. The counts add up to their number. */
export interface Saved extends WriteReport {
  /** Rows left out because their user was erased. */
  erased?: number;
  /** Rows left out for a reason that depends on the store, by reason. */
  leftOut?: Record<string, number>;
  /** Anything else that the file did to the store. */
  note?: string;
  /** In a removal: the store knows of no import of these rows. */
  isUnknown?: boolean;
}

export type SavedCounts = Pick<Saved, "stored" | "duplicates" | "erased">;

/** Saves a table's rows one group after another, and adds up the counts. */
export async function saveGroups<Group>(
  groups: Iterable<Group>,
  save: (group: Group) => Promise<SavedCounts>,
  onProgress?: OnProgress,
): Promise<SavedCounts> {
  const total = { stored: 0, duplicates: 0, erased: 0 };
  for (const group of groups) {
    const { stored, duplicates, erased = 0 } = await save(group);
    total.stored += stored;
    total.duplicates += duplicates;
    total.erased += erased;
    onProgress?.(total.stored + total.duplicates + total.erased);
  }
  return total;
}

/** What an intake reads in the other files of a zip or a folder. */
export interface Siblings {
  /** The names of those to look in, when the user named only the one file. */
  names: RegExp;
  /** What takes the rows of a table with these columns; undefined if they are of no use. */
  readerOf: (columns: readonly string[]) => ((row: RawRow) => void) | undefined;
}

/** Gathers the rows of one file, or of a zip's files of one kind, and then saves them. */
export interface Intake {
  /** Keeps a row, or returns why it is left out. Throws `InvalidField` for an invalid one. */
  add: (row: Row) => string | undefined;
  /** What it has kept so far, if its table names events. */
  tally?: EventTally;
  /** Asked once all rows are added. Undefined if they are complete as they are. */
  siblings?: () => Siblings | undefined;
  /** Runs after that. Returns the rows that it then leaves out, by reason, or throws `Refusal`. */
  end?: () => Record<string, number>;
  /** Runs in the file's transaction, and again if that is retried. */
  save: (writer: Writer, onProgress: OnProgress) => Promise<Saved>;
  /** `save` in two steps: it stages events, which holds up no other write, and gives the step that does the rest. */
  stage?: (writer: Writer, onProgress: OnProgress) => Promise<() => Promise<Saved>>;
  /** Undoes `save`, counting what goes as `stored`. Only formats of events have it. */
  remove?: (writer: Writer, onProgress: OnProgress, listing: FileListing, force?: boolean) => Promise<Saved>;
  close?: () => void;
}
