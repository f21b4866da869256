import { DAY } from "../../runtime/calendar.js";
import type { Format } from "../formats/format.js";
import { nameReader } from "../formats/tables/events.js";
import type { ImportOptions } from "../options.js";
import { fieldsOf } from "../rows/layout.js";
import { unlessInvalid, type Row } from "../rows/row.js";
import { isBoolean } from "../values/parse-boolean.js";
import { unixTime } from "../values/parse-time.js";
import { RepeatCounter } from "./repeat-counter.js";
import type { RowCheck } from "./row-check.js";

/** The fields that date an event, in the formats that hold events. */
const TIME_FIELDS = ["timestamp", "ts", "endTime", "uts", "scrobbled_at", "listened_at", "addedDate"];
/** Fields that describe a song or an event, and so do not tell two events apart. */
const DESCRIPTIONS = ["album", "uri", "properties", "event_id"];

const COMPACT_OR_UNIX = /\dT\d|^\d{9}|^\d[.,]\d+e/i;
const MIDNIGHT = /[T\s](?:0?0:00(?::00(?:\.0+)?)?(?![:.\d])|12:00(?::00)?\s*a\.?m)/i;

function hasClock(text: string): boolean {
  return text.includes(":") || COMPACT_OR_UNIX.test(text);
}

function isMidnight(text: string): boolean {
  return !hasClock(text) || MIDNIGHT.test(text) || unixTime(Number(text)) % DAY === 0;
}

/** One spelling of a value that has several, as a file that was joined from two exports may mix them. */
function plainValue(row: Row, field: string, nameOf: (row: Row) => string | null): string {
  if (field === "event") return unlessInvalid(() => nameOf(row)) ?? "";
  if (field === "value") return String(unlessInvalid(() => row.number(field)));
  if (field !== "listened" && field !== "ms_played") return row.text(field) ?? "";
  const text = row.value(field) ?? "";
  if (field === "listened") return isBoolean(text) ? String(row.boolean(field)) : text;
  return text.endsWith(".0") ? text.slice(0, -2) : text;
}

/**
 * Events that are equal in every field are one event, but two equal rows with only a date are two plays on one
 * day. Each repeat is moved a millisecond on, which gives the same events in any order of rows and on every import.
 * A row with an id is known by that, and stays as it is.
 */
export function sameDayCheck(format: Format, sample: Row[], options: ImportOptions): RowCheck | undefined {
  const field = format.required.find((name) => TIME_FIELDS.includes(name));
  if (field === undefined) return undefined;
  // Databases and data frames write a date as its midnight.
  const hasOnlyMidnights = sample.every((row) => isMidnight(row.text(field) ?? ""));
  const identity = fieldsOf(format).filter((name) => !DESCRIPTIONS.includes(name));
  const nameOf = nameReader(options);
  const seen = new RepeatCounter();
  let repeats = 0;
  return {
    see(row) {
      const text = row.text(field);
      if (text === null || (hasOnlyMidnights ? !isMidnight(text) : hasClock(text))) return row;
      if (row.has("event_id") && unlessInvalid(() => row.optionalId("event_id")) !== null) return row;
      const earlier = seen.add(identity.map((name) => plainValue(row, name, nameOf)));
      const time = earlier === 0 ? null : unlessInvalid(() => row.time(field));
      if (time === null) return row;
      repeats++;
      return row.with(field, new Date(time + earlier).toISOString());
    },
    end: () =>
      repeats === 0
        ? undefined
        : `it has dates with no time of day, so rows that repeat an earlier one (${repeats}) count as further events, 1 ms apart`,
  };
}
