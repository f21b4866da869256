import { activeDays } from "../../engine/log-totals.js";
import { readTotals } from "../../engine/read-totals.js";
import { DAY, dayOf, startOfWeek, weekOf } from "../../runtime/calendar.js";
import type { Reader } from "../../store/db/reader.js";
import { coveredDays, type DaySpan } from "./covered-days.js";
import { WeekSet } from "./week-set.js";

/** Until the log has this many covered days, audiences are still filling and every track looks new. */
const SETTLING_DAYS = 28;

/** After a longer gap, an audience lacks many of its idle members until the gap is 28 days behind. */
const MOST_DAYS_MISSING = 7;

export async function readCoverage(reader: Reader): Promise<Coverage> {
  const { version, declaredEnd } = await reader.state();
  const declared = declaredEnd?.getTime() ?? null;
  const spans = await reader.memory.remember(
    "covered days",
    version,
    async () => coveredDays(activeDays(await readTotals(reader)), declared),
    ({ length }) => 50 * length,
  );
  return new Coverage(spans, declared, reader);
}

/** The time that the log speaks for. Times are milliseconds since 1970. */
export class Coverage {
  /** The weeks whose seven days are covered, and that are over. */
  readonly completeWeeks: WeekSet;
  /** The log's end if the clock were no limit. */
  private readonly reach: number;

  constructor(
    /** The covered days, oldest first. */
    readonly spans: DaySpan[],
    declaredEnd: number | null,
    private readonly clock: Pick<Reader, "currentWeek" | "notAfterNow">,
  ) {
    this.reach = declaredEnd ?? DAY * ((spans.at(-1)?.last ?? -Infinity) + 1);
    const limit = Math.min(weekOf(this.reach), clock.currentWeek);
    this.completeWeeks = new WeekSet(spans.flatMap(weeksWithin).filter((week) => week < limit));
  }

  /** The log's end: the declared one or the end of the last covered day, or the clock if that is earlier. -Infinity if no day is covered. */
  get end(): number {
    return this.clock.notAfterNow(this.reach);
  }

  /** The week in which the log ends, complete or not. -Infinity if no day is covered. */
  get lastWeek(): number {
    return Math.min(weekOf(this.reach - 1), this.clock.currentWeek);
  }

  /** When the log's first 28 covered days are over. Infinity until it has that many. */
  get settledFrom(): number {
    let missing = SETTLING_DAYS;
    for (const { first, last } of this.spans) {
      if (last - first + 1 >= missing) return DAY * (first + missing);
      missing -= last - first + 1;
    }
    return Infinity;
  }

  /** How many of the days from `from` to `to`, both included, are covered. */
  countCovered(from: number, to: number): number {
    const overlap = ({ first, last }: DaySpan): number => Math.min(last, to) - Math.max(first, from) + 1;
    return this.spans.reduce((sum, span) => sum + Math.max(0, overlap(span)), 0);
  }

  /** Whether a period that starts at `time` has enough of the log before it to be compared with others. */
  isSettled(time: number): boolean {
    const day = dayOf(time);
    const covered = this.countCovered(day - SETTLING_DAYS, day - 1);
    return time >= this.settledFrom && covered >= SETTLING_DAYS - MOST_DAYS_MISSING;
  }

  /** Whether the log's end is at or after `time`. */
  reaches(time: number): boolean {
    return time <= this.reach && this.clock.notAfterNow(time) === time;
  }

  /** Whether the window from `from` up to `to` is over by the log's end, and holds no uncovered day. */
  covers(from: number, to: number): boolean {
    return (
      this.spans.some(({ first, last }) => from >= DAY * first && to <= DAY * (last + 1)) && this.reaches(to)
    );
  }
}

function weeksWithin({ first, last }: DaySpan): number[] {
  const weeks: number[] = [];
  for (let week = weekOf(DAY * first - 1) + 1; startOfWeek(week + 1) <= DAY * (last + 1); week++)
    weeks.push(week);
  return weeks;
}
