import { isoDay } from "../../runtime/calendar.js";
import { InvalidField } from "../../runtime/validation.js";
import { dayStart, parseDay } from "./parse-day.js";
import { AmbiguousField, type Spelling } from "./spelling.js";
import { zoneInstants } from "./zone-instants.js";

const EXPECTED = "a time such as 2026-08-03T14:05:00Z, or Unix seconds or milliseconds";
const LONGEST_TIME = 64;

const USUAL =
  /^\d{4}-\d\d-\d\d[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,9})?(?:Z| UTC|[+-][01]\d(?::?[0-5]\d)?)?$/;
const USUAL_DATE = /^\d{4}-\d\d-\d\d$/;
const UNIX = /^(?:\d{9,}(?:[.,]\d+)?|\d[.,]\d+e\+?\d+)$/i;
/** What a spreadsheet leaves of a long number that it shows as 1.75426E+12. */
const ROUNDED = /^\d[.,]\d{1,5}E\+/;
const DAY_AND_CLOCK =
  /^(?<day>.+?)(?:T|,?\s+(?:at\s+)?)(?<hour>\d\d?):(?<minute>[0-5]\d)(?::(?<second>[0-5]\d)(?:[.,](?<fraction>\d+))?)?\s*(?:(?<half>[ap])\.?m\.?)?\s*(?<zone>.*)$/i;
const COMPACT_CLOCK = /(?<=^[\d-]{8,10}T)(\d\d)(\d\d)(\d\d)?/i;
const ZONE = /^(?:z|utc|gmt)?\s*(?:([+-])([01]?\d):?([0-5]\d)?)?(?: utc)?$/i;

/** A smaller number is more likely a spreadsheet's count of days, or a time such as 202608031405, than a Unix time. */
const FIRST_UNIX_TIME = Date.UTC(1980, 0, 1);
const FIRST_IN_MILLISECONDS = 1e11;
const MILLISECONDS_A_DIGIT = [100, 10, 1];

/** Unix seconds or milliseconds, told apart by their size, as whole milliseconds. */
export function unixTime(value: number): number {
  // The small addition keeps a fraction such as .001, which a double holds inexactly, from being floored too low.
  return value < FIRST_IN_MILLISECONDS ? Math.floor(value * 1000 + 0.0005) : Math.floor(value);
}

/** The instant that `text` names, in whole milliseconds since 1970. */
export function parseTime(field: string, text: string, spelling: Spelling): number {
  let time = NaN;
  if (USUAL.test(text)) time = usualTime(field, text, spelling);
  else if (USUAL_DATE.test(text)) time = inZone(field, text, usualDay(text), spelling);
  else if (UNIX.test(text)) time = numericTime(field, text);
  else if (text.length <= LONGEST_TIME) time = spelledTime(field, text, spelling);
  if (Number.isNaN(time)) throw new InvalidField(field, text, EXPECTED);
  return time;
}

/** The calendar day of `text` as it is written, as 2026-08-03, whatever time and offset follow it. */
export function parseDate(field: string, text: string, { dateOrder }: Spelling): string {
  let start = NaN;
  if (UNIX.test(text)) start = numericTime(field, text);
  else if (text.length <= LONGEST_TIME)
    start = parseDay(field, DAY_AND_CLOCK.exec(text)?.groups?.day ?? text, { dateOrder });
  if (!(start < Date.UTC(10_000, 0, 1))) throw new InvalidField(field, text, "a date such as 2026-08-03");
  return isoDay(start);
}

function digit(text: string, at: number): number {
  return text.charCodeAt(at) - 48;
}

function isDigit(text: string, at: number): boolean {
  return at < text.length && digit(text, at) >= 0 && digit(text, at) <= 9;
}

function twoDigits(text: string, at: number): number {
  return digit(text, at) * 10 + digit(text, at + 1);
}

function usualDay(text: string): number {
  return dayStart(twoDigits(text, 0) * 100 + twoDigits(text, 2), twoDigits(text, 5), twoDigits(text, 8));
}

/** Nearly every time comes this way, so it is read by position, with nothing allocated. */
function usualTime(field: string, text: string, spelling: Spelling): number {
  const seconds = twoDigits(text, 11) * 3600 + twoDigits(text, 14) * 60 + twoDigits(text, 17);
  let wall = usualDay(text) + seconds * 1000;
  let at = 19;
  if (text[at] === ".") {
    for (at++; isDigit(text, at); at++) if (at < 23) wall += digit(text, at) * MILLISECONDS_A_DIGIT[at - 20];
  }
  if (at === text.length) return inZone(field, text, wall, spelling);
  if (text[at] === "Z" || text[at] === " ") return wall;
  return (
    wall -
    offset(text[at], twoDigits(text, at + 1), text.length > at + 3 ? twoDigits(text, text.length - 2) : 0)
  );
}

function numericTime(field: string, text: string): number {
  if (ROUNDED.test(text))
    throw new InvalidField(field, text, "all its digits, which a spreadsheet has rounded away");
  const time = unixTime(Number(text.replace(",", ".")));
  return time >= FIRST_UNIX_TIME && time < FIRST_IN_MILLISECONDS * 1000 ? time : NaN;
}

function spelledTime(field: string, text: string, spelling: Spelling): number {
  const spread = text.replace(COMPACT_CLOCK, (_, hour: string, minute: string, second?: string) =>
    [hour, minute, second ?? "00"].join(":"),
  );
  const parts: Partial<Record<string, string>> = DAY_AND_CLOCK.exec(spread)?.groups ?? {};
  const { day = text, hour = "0", minute = "0", second = "0", fraction = "", half, zone = "" } = parts;
  const zoneParts: (string | undefined)[] | null = ZONE.exec(zone);
  if (!zoneParts || Number(hour) > (half ? 12 : 23)) return NaN;

  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const seconds = hours * 3600 + Number(minute) * 60 + Number(second);
  const wall = parseDay(field, day, spelling) + seconds * 1000 + Number(fraction.padEnd(3, "0").slice(0, 3));
  if (zone === "") return inZone(field, text, wall, spelling);
  const [, sign = "+", offsetHours = "0", offsetMinutes = "0"] = zoneParts;
  return wall - offset(sign, Number(offsetHours), Number(offsetMinutes));
}

function offset(sign: string, hours: number, minutes: number): number {
  return (sign === "-" ? -60_000 : 60_000) * (hours * 60 + minutes);
}

function inZone(field: string, text: string, wall: number, { timezone, repeatedHour }: Spelling): number {
  if (timezone === undefined || Number.isNaN(wall)) return wall;
  const instants = zoneInstants(timezone, wall);
  if (instants.length === 1) return instants[0];
  if (instants.length === 0)
    throw new InvalidField(field, text, `a time that the clocks of ${timezone} did not skip`);
  if (!repeatedHour) throw new AmbiguousField(field, text, "--repeated-hour first or --repeated-hour second");
  return instants[repeatedHour === "first" ? 0 : 1];
}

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
