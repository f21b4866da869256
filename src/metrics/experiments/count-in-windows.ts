import { Reactions } from "../../engine/layout/reactions.js";
import { Timeline } from "../../engine/layout/timeline.js";
import { reactions, TIMELINES, type ProjectionOf } from "../../engine/projections.js";
import { defineReducer } from "../../engine/reducer.js";
import { SignalCounter } from "../../engine/signal-counter.js";
import { LISTENS, SIGNALS, SKIPS } from "../../store/events/signals.js";
import { DAYS_PLAYED } from "../trend/built-in-metrics.js";
import { measureEach, narrowObserved, type ObservedUsers } from "./observed-users.js";

/** A span of time after each user's assignment, in milliseconds. It stops at the experiment's end. */
export interface Window {
  from: number;
  to: number;
}

interface WindowQuestion {
  surface: number;
  observedUsers: ObservedUsers;
  windows: Window[];
  /** Signals, or `DAYS_PLAYED`. */
  counts: number[];
}

/**
 * Counts events exactly to the millisecond. Its result has a column for each count of each window, window by window.
 */
export const COUNT_IN_WINDOWS = defineReducer(import.meta, {
  name: "count in windows",
  reads: (): ProjectionOf<"timelines"> => TIMELINES,
  narrow: narrowObserved<WindowQuestion>,
  begin(question) {
    const { surface, observedUsers, windows, counts } = question;
    const counter = new SignalCounter(surface);
    const columns = columnsFor(question);
    return measureEach<"timelines">(observedUsers, columns, new Timeline(), (position, timeline) => {
      const assignedAt = observedUsers.assignedAt[position];
      if (timeline.length === 0 || Number.isNaN(assignedAt)) return;
      counter.open(timeline);
      for (let window = 0, column = 0; window < windows.length; window++) {
        const from = timeline.indexAt(assignedAt + windows[window].from);
        const to = timeline.indexAt(Math.min(assignedAt + windows[window].to, observedUsers.endsAt));
        const signals = counter.count(from, to);
        for (const count of counts)
          columns[column++][position] = count === DAYS_PLAYED ? counter.daysPlayed(from, to) : signals[count];
      }
    });
  },
});

/** Gives the same result several times as fast, but only where `isReaction` holds for every count. */
export const COUNT_REACTIONS = defineReducer(import.meta, {
  name: "count reactions",
  reads: ({ surface }: WindowQuestion) => reactions(surface),
  narrow: narrowObserved,
  begin(question) {
    const { observedUsers, windows, counts } = question;
    const { assignedAt, endsAt } = observedUsers;
    const columns = columnsFor(question);
    const placeOfSignal = SIGNALS.map((_, signal) => counts.indexOf(signal));
    return measureEach<"reactions">(observedUsers, columns, new Reactions(), (position, own) => {
      for (let window = 0; window < windows.length; window++) {
        const from = assignedAt[position] + windows[window].from;
        const to = Math.min(assignedAt[position] + windows[window].to, endsAt);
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

function columnsFor({ observedUsers, windows, counts }: WindowQuestion): Float64Array[] {
  return windows.flatMap(() => counts.map(() => new Float64Array(observedUsers.users.length)));
}
