import { Reactions } from "../../engine/layout/reactions.js";
import { Timeline } from "../../engine/layout/timeline.js";
import { reactions, TIMELINES, type ProjectionOf } from "../../engine/projections.js";
import { defineReducer } from "../../engine/reducer.js";
import { LISTENS, SIGNALS, SKIPS } from "../../store/events/signals.js";
import type { TallyPlan } from "../measures/plan.js";
import { Tallier } from "../measures/tallier.js";
import { measureEach, narrowObserved, type ObservedUsers } from "./observed-users.js";

/** A span of time after each user's assignment, in milliseconds. It stops at the experiment's end. */
export interface Window {
  from: number;
  to: number;
}

interface WindowQuestion {
  observedUsers: ObservedUsers;
  windows: Window[];
}

/** Tallies events exactly to the millisecond. Its result has a column for each measure of each window, window by window. */
export const TALLY_IN_WINDOWS = defineReducer(import.meta, {
  name: "tally in windows",
  reads: (): ProjectionOf<"timelines"> => TIMELINES,
  narrow: narrowObserved<WindowQuestion & { plan: TallyPlan }>,
  begin(question) {
    const { observedUsers, windows, plan } = question;
    const tallier = new Tallier(plan);
    const columns = columnsFor(question, tallier.width);
    const values = new Float64Array(columns.length);
    const earliest = Math.min(...windows.map(({ from }) => from));
    const latest = Math.max(...windows.map(({ to }) => to));
    return measureEach<"timelines">(observedUsers, columns, new Timeline(), (position, timeline) => {
      const assignedAt = observedUsers.assignedAt[position];
      if (timeline.length === 0 || Number.isNaN(assignedAt)) return;
      const indexAt = (time: number): number =>
        timeline.indexAt(Math.min(assignedAt + time, observedUsers.endsAt));
      tallier.open(timeline, indexAt(earliest), indexAt(latest));
      windows.forEach(({ from, to }, window) =>
        tallier.tally(indexAt(from), indexAt(to), values, window * tallier.width),
      );
      for (let column = 0; column < columns.length; column++) columns[column][position] = values[column];
    });
  },
});

/** Gives the same result several times as fast, for measures that are distinct signals of which `isReaction` holds. */
export const COUNT_REACTIONS = defineReducer(import.meta, {
  name: "count reactions",
  reads: ({ surface }: WindowQuestion & { surface: number; signals: number[] }) => reactions(surface),
  narrow: narrowObserved,
  begin(question) {
    const { observedUsers, windows, signals } = question;
    const { assignedAt, endsAt } = observedUsers;
    const columns = columnsFor(question, signals.length);
    const placeOfSignal = SIGNALS.map((_, signal) => signals.indexOf(signal));
    return measureEach<"reactions">(observedUsers, columns, new Reactions(), (position, own) => {
      for (let window = 0; window < windows.length; window++) {
        const from = assignedAt[position] + windows[window].from;
        const to = Math.min(assignedAt[position] + windows[window].to, endsAt);
        for (let index = 0; index < own.length && own.time(index) < to; index++) {
          const place = placeOfSignal[own.signal(index)];
          if (place >= 0 && own.time(index) >= from) columns[window * signals.length + place][position]++;
        }
      }
    });
  },
});

/** -1 is no signal. */
export function isReaction(signal: number): boolean {
  return ![-1, LISTENS, SKIPS].includes(signal);
}

function columnsFor({ observedUsers, windows }: WindowQuestion, measures: number): Float64Array[] {
  return Array.from(
    { length: windows.length * measures },
    () => new Float64Array(observedUsers.users.length),
  );
}
