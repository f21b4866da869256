import { DAY } from "./calendar.js";
import { quote, RepriseError } from "./reprise-error.js";

/** In UTF-16 units, each three bytes at most: a PostgreSQL index entry ends near 2,700 bytes. */
export const LONGEST_ID = 800;
export const LONGEST_LABEL = 200;
const LONGEST_TEXT = 10_000;
/**
 * A time before the process started is valid without reading the clock, which would cost as much as parsing the time.
 */
const LOADED_AT = Date.now();

/** One field at fault, named as the schema spells it. A file's reader names its column instead. */
export class InvalidField extends RepriseError {
  constructor(
    readonly field: string,
    readonly value: unknown,
    readonly expected: string,
  ) {
    const found = value === null || value === "" ? "empty" : quote(value);
    super("BAD_USER_INPUT", `${field} is ${found}; expected ${expected}`);
  }
}

const BEYOND_ASCII = /[^ -~]/;
const NUL_OR_LONE_SURROGATE = /[\0\p{Surrogate}]/u;

/** Whether it is some ASCII with no space, as most ids are. On a short text a loop is quicker than a pattern. */
export function isPlainWord(text: string, longest: number): boolean {
  if (text.length === 0 || text.length > longest) return false;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code <= 0x20 || code >= 0x7f) return false;
  }
  return true;
}

/** Text as it is stored: trimmed, in Unicode NFC, and null if nothing is left. */
export function validText(field: string, value: string | null, longest = LONGEST_TEXT): string | null {
  if (value === null || isPlainWord(value, longest)) return value;
  let text = value.trim();
  if (BEYOND_ASCII.test(text)) {
    if (NUL_OR_LONE_SURROGATE.test(text))
      throw new InvalidField(field, value, "text with no NUL character or lone surrogate");
    text = text.normalize("NFC");
  }
  if (text.length > longest) throw new InvalidField(field, value, `at most ${longest} characters`);
  return text === "" ? null : text;
}

/** An id or a name, which cannot be empty. */
export function validId(field: string, value: string | null, longest = LONGEST_ID): string {
  const id = validText(field, value, longest);
  if (id === null) throw new InvalidField(field, "", "some text");
  return id;
}

/** A time in milliseconds since 1970. A day's grace allows for a sender's wrong clock or zone. */
export function validTime(field: string, time: number): number {
  if (time >= 0 && (time <= LOADED_AT || time <= Date.now() + DAY)) return time;
  throw new InvalidField(field, new Date(time).toJSON(), "a time from 1970 to a day from now");
}

/** A score, an outcome or an event's value. Sums of their squares must stay finite. */
export function validNumber(field: string, value: number): number {
  if (Math.abs(value) <= 1e100) return value;
  throw new InvalidField(field, value, "a number within ±1e100");
}

export function validCount(field: string, value: number | null, most: number, unit: string): number | null {
  if (value === null || (Number.isInteger(value) && value >= 0 && value <= most)) return value;
  throw new InvalidField(field, value, `a whole number of ${unit} from 0 to ${most}`);
}
