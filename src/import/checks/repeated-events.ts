import { DAY } from "../../runtime/calendar.js";
import { quote } from "../../runtime/reprise-error.js";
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

/** Bounds the time and the memory. */
const ROWS_WATCHED = 50_000;
/** An id that comes again at another time moves its event. Real corrections do so to only a small share of a log. */
const MOST_MOVED_SHARE = 0.25;
const FEWEST_MOVED = 10;

/**
 * Warns of an `event_id` that really names a type of event or a concert. Each user would keep only one event for each
 * id.
 */
export function eventIdCheck(sample: Row[]): RowCheck | undefined {
  const column = sample.find((row) => row.has("event_id"))?.columnOf("event_id");
  if (column === undefined) return undefined;
  const [ids, timedIds] = [new RepeatCounter(), new RepeatCounter()];
  let [watched, moved] = [0, 0];
  return {
    see(row) {
      const id = watched < ROWS_WATCHED ? row.value("event_id") : null;
      if (id === null) return row;
      watched++;
      const key = [row.text("user_id") ?? "", id];
      const isRepeat = ids.add(key) > 0;
      if (timedIds.add([...key, row.text("timestamp") ?? ""]) === 0 && isRepeat) moved++;
      return row;
    },
    end: () =>
      moved >= FEWEST_MOVED && moved > MOST_MOVED_SHARE * watched
        ? `many rows have the ${quote(column)} of their user's event at another time, and so replace it; ` +
          `if that column is not an id of each event, undo this with --remove and pass --map event_id=`
        : undefined,
  };
}
