import { InvalidField } from "../../runtime/validation.js";
import { parseTime } from "./parse-time.js";
import { AmbiguousField } from "./spelling.js";

/** Whether `text` is a time or a date in any spelling that can be read, if need be with an option. */
export function isTime(text: string): boolean {
  try {
    parseTime("time", text.trim(), {});
    return true;
  } catch (error) {
    if (error instanceof InvalidField) return error instanceof AmbiguousField;
    throw error;
  }
}
