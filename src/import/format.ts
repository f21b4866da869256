import type { WriteReport } from "../store/db/write-report.js";
import type { Writer } from "../store/db/writer.js";
import type { OnProgress } from "../store/events/change-entries.js";
import type { FileListing } from "../store/events/sources/past-imports.js";
import type { ImpliedHeader } from "./containers/find-header.js";
import type { RawRow } from "./containers/table.js";
import type { EventTally } from "./event-tally.js";
import type { ImportOptions } from "./options.js";
import type { Row } from "./row.js";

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

/** A kind of file, known by its columns. Fields match columns whatever their case and punctuation. */
export interface Format {
  /** As `--kind` takes it and reports print it. */
  name: string;
  required: string[];
  optional?: string[];
  /** Optional fields that, like required ones, mark a file as meant for this format. */
  telltale?: string[];
  /** Other names of fields. */
  aliases?: Record<string, string[]>;
  /** Whether columns that are not its fields are read, through `Row.others`. */
  keepsOthers?: boolean;
  /** Whether columns such as `properties.platform`, and those that `--property` names, are read through `Row.properties`. */
  takesProperties?: boolean;
  /** A service's own layout: its times are UTC, and its unused columns are not worth a mention. */
  isService?: boolean;
  /** Whether `--user` can stand in for its required `user_id`. */
  takesUser?: boolean;
  /** Where a JSON document holds the rows. */
  nesting?: string[];
  impliedHeader?: ImpliedHeader;
  /** Tells from the first rows whether a file with these columns is of this format. */
  recognizes?: (sample: Row[]) => boolean;
  /** `sample` holds the first rows, which are then also added. Throws `Refusal` if the file cannot do. */
  begin: (options: ImportOptions, sample: Row[]) => Intake;
}
