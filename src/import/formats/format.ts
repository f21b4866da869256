import type { ImpliedHeader } from "../containers/find-header.js";
import type { Intake } from "../intake/intake.js";
import type { ImportOptions } from "../options.js";
import type { FieldSpec } from "../rows/layout.js";
import type { Row } from "../rows/row.js";

/** A kind of file: the fields by which it is recognized, and the intake that takes its rows. */
export interface Format extends FieldSpec {
  /** As `--kind` takes it and reports print it. */
  name: string;
  /** Whether `--user` can stand in for its required `user_id`. */
  takesUser?: boolean;
  /** Where a JSON document holds the rows. */
  nesting?: string[];
  impliedHeader?: ImpliedHeader;
  /** Tells from the first rows whether a file with these columns is of this format. */
  recognizes?: (sample: Row[]) => boolean;
  /**
   * Makes the intake for a file. `sample` holds its first rows, which are then added like the rest. It may throw
   * `Refusal`.
   */
  begin: (options: ImportOptions, sample: Row[]) => Intake;
}
