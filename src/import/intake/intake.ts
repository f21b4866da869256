import type { Reader } from "../../store/db/reader.js";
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
  /** Anything else that the file did to the store. An empty note is not printed. */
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
  /** Which files to look in, by name, when the user named a single file and not its folder. */
  names: RegExp;
  /** Returns a function that takes the rows of a table with these columns, or undefined if the table is of no use. */
  readerOf: (columns: readonly string[]) => ((row: RawRow) => void) | undefined;
}

/** Gathers the rows of one file, or of a zip's files of one kind, and then saves them. */
export interface Intake {
  /** Keeps a row, or returns why it is left out. Throws `InvalidField` for an invalid one. */
  add: (row: Row) => string | undefined;
  /** Counts of the events that it has kept so far. Only a table that names its events has one. */
  tally?: EventTally;
  /** Called once all rows are added. Returns what it needs from the files beside this one, if anything. */
  siblings?: () => Siblings | undefined;
  /**
   * Called after the siblings are read. Returns the counts of rows that it now leaves out, by reason, or throws
   * `Refusal`.
   */
  end?: () => Record<string, number>;
  /** Runs in the file's transaction, and again if that is retried. */
  save: (writer: Writer, onProgress: OnProgress) => Promise<Saved>;
  /** `save` in two steps. The first stages events, which holds up no other write, and returns the second. */
  stage?: (writer: Writer, onProgress: OnProgress) => Promise<() => Promise<Saved>>;
  /** Undoes `save`, counting what goes as `stored`. Only metrics and formats of events have it. */
  remove?: (writer: Writer, onProgress: OnProgress, listing: FileListing, force?: boolean) => Promise<Saved>;
  /** Called once the whole file is saved. Returns the signs of a mistake that show only beside what the store holds. */
  warnings?: (reader: Reader) => Promise<string[]>;
  close?: () => void;
}
