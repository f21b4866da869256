import { DateTime } from "luxon";
import { DAY } from "../../runtime/calendar.js";
import { AmbiguousField, type Spelling } from "./spelling.js";

const MONTHS = "january february march april may june july august september october november december".split(
  " ",
);
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+/;
const COMPACT = /^(\d{4})(\d\d)(\d\d)$/;
const WEEK_OR_ORDINAL = /^\d{4}-(?:w\d\d(?:-\d)?|\d{3})$/;

const MONTH_DAYS = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

/** A log's rows fall in few months, and a look-up is quicker than `Date.UTC`. */
const monthStarts = new Map<number, number>();

function monthStart(year: number, month: number): number {
  const key = 12 * year + month;
  let start = monthStarts.get(key);
  if (start === undefined) monthStarts.set(key, (start = Date.UTC(year, month - 1)));
  return start;
}

/** The start of a day in UTC, in milliseconds since 1970; NaN if the calendar has no such day. */
export function dayStart(year: number, month: number, day: number): number {
  const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const exists =
    year >= 1000 && day >= 1 && day <= MONTH_DAYS[month - 1] && (isLeap || month !== 2 || day < 29);
  return exists ? monthStart(year, month) + (day - 1) * DAY : NaN;
}

/** A year of two digits is the latest such year that is not beyond next year. */
function fullYear(digits: string): number {
  if (digits.length !== 2) return digits.length === 4 ? Number(digits) : NaN;
  const year = 2000 + Number(digits);
  return year > new Date().getUTCFullYear() + 1 ? year - 100 : year;
}

function monthNumber(text: string): number {
  return /^[a-z]{3,}$/.test(text) ? MONTHS.findIndex((month) => month.startsWith(text)) + 1 : Number(text);
}

function inOrder(parts: string[], order: string): number {
  const [year, month, day] = ["y", "m", "d"].map((unit) => parts[order.indexOf(unit)]);
  return day.length > 2 ? NaN : dayStart(fullYear(year), monthNumber(month), Number(day));
}

/** The start in UTC of a day in any usual spelling, such as 2026-03-04, 31.01.2026 or Mar 4, 2026; else NaN. */
export function parseDay(field: string, text: string, { dateOrder }: Spelling): number {
  const date = text.toLowerCase().replace(WEEKDAY, "");
  if (WEEK_OR_ORDINAL.test(date)) return DateTime.fromISO(date.toUpperCase(), { zone: "utc" }).toMillis();
  const parts =
    COMPACT.exec(date)?.slice(1) ?? date.replace(/(?<=\d)(?:st|nd|rd|th)\b|\.$/g, "").split(/[-/.,\s]+/);
  if (parts.length !== 3 || !parts.every((part) => /^(?:\d+|[a-z]+)$/.test(part))) return NaN;
  if (/^\d{4}$/.test(parts[0])) return inOrder(parts, "ymd");
  if (/^[a-z]/.test(parts[0])) return inOrder(parts, "mdy");
  if (/^[a-z]/.test(parts[1]))
    return inOrder(parts, dateOrder === "ymd" && parts[2].length < 4 ? "ymd" : "dmy");
  if (dateOrder) return inOrder(parts, dateOrder);

  const orders = ["dmy", "mdy", "ymd"].filter((order) => !Number.isNaN(inOrder(parts, order)));
  const days = new Set(orders.map((order) => inOrder(parts, order)));
  if (days.size > 1)
    throw new AmbiguousField(field, text, orders.map((order) => `--date-order ${order}`).join(" or "));
  return [...days].at(0) ?? NaN;
}
