import { Reactions } from "../../engine/layout/reactions.js";
import { Timeline } from "../../engine/layout/timeline.js";
import { reactions, TIMELINES, type ProjectionOf } from "../../engine/projections.js";
import { defineReducer } from "../../engine/reducer.js";
import { SignalCounter } from "../../engine/signal-counter.js";
import { LISTENS, SIGNALS, SKIPS } from "../../store/events/signals.js";
import { measureEach, narrowObserved, type ObservedPart } from "./observed-part.js";

/** A span of time after each user's assignment, in milliseconds. It stops at the cohort's end. */
export interface Window {
  from: number;
  to: number;
}

/** In place of a signal, for the number of days that have a play. */
export const DAYS_PLAYED = -1;

export interface WindowQuestion {
  surface: number;
  cohort: ObservedPart;
  windows: Window[];
  /** Signals, or `DAYS_PLAYED`. */
  counts: number[];
}

/** A column for each count in the first window, then for each in the next. They are exact to the millisecond. */
export const COUNT_IN_WINDOWS = defineReducer(import.meta, {
  name: "count in windows",
  reads: (): ProjectionOf<"timelines"> => TIMELINES,
  narrow: narrowObserved<WindowQuestion>,
  begin(question) {
    const { surface, cohort, windows, counts } = question;
    const counter = new SignalCounter(surface);
    const columns = columnsFor(question);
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

/** The same, several times as fast, for counts that `isReaction`. */
export const COUNT_REACTIONS = defineReducer(import.meta, {
  name: "count reactions",
  reads: ({ surface }: WindowQuestion) => reactions(surface),
  narrow: narrowObserved,
  begin(question) {
    const { cohort, windows, counts } = question;
    const columns = columnsFor(question);
    const placeOfSignal = SIGNALS.map((_, signal) => counts.indexOf(signal));
    return measureEach<"reactions">(cohort, columns, new Reactions(), (position, own) => {
      for (let window = 0; window < windows.length; window++) {
        const from = cohort.assignedAt[position] + windows[window].from;
        const to = Math.min(cohort.assignedAt[position] + windows[window].to, cohort.endsAt);
        for (let index = 0; index < own.length && own.time(index) < to; index++) {
          const place = placeOfSignal[own.signal(index)];
          if (place >= 0 && own.time(index) >= from) columns[window * counts.length + place][position]++;
        }
      }
    });
  },
});

export function isReaction(count: number): boolean {
  return ![DAYS_PLAYED, LISTENS, SKIPS].includes(count);
}

function columnsFor({ cohort, windows, counts }: WindowQuestion): Float64Array[] {
  return windows.flatMap(() => counts.map(() => new Float64Array(cohort.users.length)));
}
