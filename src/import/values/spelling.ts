import { InvalidField } from "../../runtime/validation.js";

export const DATE_ORDERS = ["dmy", "mdy", "ymd"] as const;
export const DECIMAL_MARKS = ["point", "comma"] as const;
export const REPEATED_HOURS = ["first", "second"] as const;
export const DURATION_UNITS = ["milliseconds", "seconds"] as const;

/** How to read the values that could be read in two ways. */
export interface Spelling {
  /** The IANA zone of times that have no offset; UTC by default. */
  timezone?: string;
  /** Which of the two is meant by a time in the hour that repeats when the clocks go back. */
  repeatedHour?: (typeof REPEATED_HOURS)[number];
  dateOrder?: (typeof DATE_ORDERS)[number];
  decimal?: (typeof DECIMAL_MARKS)[number];
  /** Of how long a track was played; milliseconds by default. */
  durationUnit?: (typeof DURATION_UNITS)[number];
}

/**
 * A valid value that can be read in two ways. It refuses the file even with `--skip-invalid`, which would otherwise
 * drop, say, every date from the 1st to the 12th of a month.
 */
export class AmbiguousField extends InvalidField {
  constructor(field: string, value: string, options: string) {
    super(field, value, `${options}, as it can be read in two ways`);
  }
}
