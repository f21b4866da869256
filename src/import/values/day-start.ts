import { DAY } from "../../runtime/calendar.js";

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
