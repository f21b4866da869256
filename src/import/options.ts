import type { FIRST_ROWS } from "./containers/find-header.js";
import type { Spelling } from "./values/spelling.js";

/** What the user says about the files. `docs/imports.md` describes each option. */
export interface ImportOptions extends Spelling {
  /** The name of a format, for a file whose columns would suggest another. */
  kind?: string;
  /** Pairs of a column (its name, its position or a path into its list) and the field that it holds. An empty field ignores the column. */
  map?: [column: string, field: string][];
  /** Pairs of an event's name in the file and the name to store it under. An empty one leaves its rows out. */
  event?: [name: string, storedAs: string][];
  /** The columns to keep as events' properties, each under its name as it is given here. */
  property?: string[];
  encoding?: string;
  /** Settles whether delimited text has a header. */
  firstRow?: (typeof FIRST_ROWS)[number];
  /** The user of a file that has no user column. */
  user?: string;
  /** The experiment of assignments that name none. */
  experiment?: string;
  skipInvalid?: boolean;
  /** The folder in which `skipInvalid` writes the invalid rows. */
  rejects?: string;
  dryRun?: boolean;
  remove?: boolean;
  /** With `remove`: takes the events out whatever else holds them. */
  force?: boolean;
}
