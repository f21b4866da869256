import { Cursor } from "./block.js";

/**
 * A user's weeks on a surface start with these sizes. Then come a `ROW` for each week that has a signal, and the
 * first and the last week of each stay.
 */
export const enum HEADER {
  weeks = 0,
  rowSize = 1,
  stays = 2,
  size = 3,
}

/** The words of a week. `totals` and `highest` have one for each measure. A row that is not detailed ends before `highest`. */
export const enum ROW {
  week = 0,
  totals = 1,
  highest = 9,
  size = 17,
}

/** One user's weeks that have a signal on one surface, oldest first, by their place from 0. A new one has none. */
export class WeekTotals extends Cursor {
  length = 0;
  /** A stay is a run of weeks that each have a signal, or any other event on the surface. */
  stays = 0;

  private rowsAt = 0;
  private rowSize = 0;

  protected readHeader(start: number): void {
    const { words } = this;
    this.length = words[start + HEADER.weeks];
    this.rowSize = words[start + HEADER.rowSize];
    this.stays = words[start + HEADER.stays];
    this.rowsAt = start + HEADER.size;
  }

  week(place: number): number {
    return this.words[this.rowsAt + place * this.rowSize + ROW.week];
  }

  total(place: number, measure: number): number {
    return this.words[this.rowsAt + place * this.rowSize + ROW.totals + measure];
  }

  /** The most that one track has of a measure. Only the detailed projection has it. */
  highest(place: number, measure: number): number {
    return this.words[this.rowsAt + place * this.rowSize + ROW.highest + measure];
  }

  /** The user's first week on the surface, or undefined. */
  firstWeek(): number | undefined {
    return this.length > 0 ? this.week(0) : undefined;
  }

  firstWeekOfStay(stay: number): number {
    return this.words[this.rowsAt + this.length * this.rowSize + 2 * stay];
  }

  lastWeekOfStay(stay: number): number {
    return this.words[this.rowsAt + this.length * this.rowSize + 2 * stay + 1];
  }

  /** The place of the first week from `week` on, or `length`. */
  seek(week: number): number {
    if (this.length === 0 || week <= this.week(0)) return 0;
    // Start where the week would be if none were idle. Each idle week before it moves it back by one place.
    let place = Math.min(week - this.week(0), this.length) | 0;
    while (this.week(place - 1) >= week) place--;
    return place;
  }

  /** The week's place, or -1 if it is idle. */
  find(week: number): number {
    const place = this.seek(week);
    return place < this.length && this.week(place) === week ? place : -1;
  }
}
