import { Timeline } from "../../engine/layout/timeline.js";
import { TIMELINES, type ProjectionOf } from "../../engine/projections.js";
import { defineReducer } from "../../engine/reducer.js";
import { SignalCounter } from "../../engine/signal-counter.js";
import { measureEach, narrowCohort, type CohortPart } from "./cohort-part.js";

/** A span of time after each user's assignment, in milliseconds. It stops at the cohort's end. */
export interface Window {
  from: number;
  to: number;
}

/** In place of a signal, for the number of days that have a play. */
export const DAYS_PLAYED = -1;

export interface WindowQuestion {
  surface: number;
  cohort: CohortPart;
  windows: Window[];
  /** Signals, or `DAYS_PLAYED`. */
  counts: number[];
}

/** A column for each count in the first window, then for each in the next. They are exact to the millisecond. */
export const COUNT_IN_WINDOWS = defineReducer(import.meta, {
  name: "count in windows",
  reads: (): ProjectionOf<"timelines"> => TIMELINES,
  narrow: narrowCohort<WindowQuestion>,
  begin({ surface, cohort, windows, counts }) {
    const counter = new SignalCounter(surface);
    const columns = windows.flatMap(() => counts.map(() => new Float64Array(cohort.users.length)));
    return measureEach<"timelines">(cohort, columns, new Timeline(), (position, timeline) => {
      const assignedAt = cohort.assignedAt[position];
      if (timeline.length === 0 || Number.isNaN(assignedAt)) return;
      counter.open(timeline);
      for (let window = 0, column = 0; window < windows.length; window++) {
        const from = timeline.indexAt(assignedAt + windows[window].from);
        const to = timeline.indexAt(Math.min(assignedAt + windows[window].to, cohort.endsAt));
        const signals = counter.count(from, to);
        for (const count of counts)
          columns[column++][position] = count === DAYS_PLAYED ? counter.daysPlayed(from, to) : signals[count];
      }
    });
  },
});
