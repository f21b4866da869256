import type { WordList } from "../../runtime/collections/word-list.js";
import { LOVE, MEASURES, SKIPS } from "../../store/events/signals.js";
import { SignalCounter } from "../signal-counter.js";
import type { Timeline } from "./timeline.js";
import { HEADER, ROW } from "./week-totals.js";

/** Sums a timeline's signals on one surface, week by week. */
export class WeekTotalsWriter {
  private readonly counter: SignalCounter;

  constructor(
    surface: number,
    private readonly isDetailed: boolean,
  ) {
    this.counter = new SignalCounter(surface);
  }

  write(timeline: Timeline, run: WordList): void {
    const { counter } = this;
    const rowSize = this.isDetailed ? ROW.size : ROW.highest;
    const stays: number[] = [];
    let header = 0;
    counter.open(timeline);
    for (let place = 0, from = 0; place < timeline.weeks; from = timeline.endOfWeek(place++)) {
      const week = timeline.weekAt(place);
      const to = timeline.endOfWeek(place);
      const totals = counter.count(from, to);
      const hasSignal = totals[LOVE] + totals[SKIPS] > 0;
      if (!hasSignal && counter.eventsWithoutSignal === 0) continue;

      if (stays.length === 0) header = run.extend(HEADER.size);
      if (stays.length > 0 && stays[stays.length - 1] === week - 1) stays[stays.length - 1] = week;
      else stays.push(week, week);
      if (!hasSignal) continue;

      const row = run.extend(rowSize);
      const { words } = run;
      words[header + HEADER.weeks]++;
      words[row + ROW.week] = week;
      for (let measure = 0; measure < MEASURES; measure++)
        words[row + ROW.totals + measure] = totals[measure];
      if (this.isDetailed) this.writeDetails(words, row, from, to);
    }
    if (stays.length === 0) return;
    run.words[header + HEADER.rowSize] = rowSize;
    run.words[header + HEADER.stays] = stays.length / 2;
    run.append(stays);
  }

  private writeDetails(words: Int32Array, row: number, from: number, to: number): void {
    this.counter.visitTracks(from, to, (_, measures) => {
      for (let measure = 0, at = row + ROW.highest; measure < MEASURES; measure++, at++)
        words[at] = Math.max(words[at], measures[measure]);
    });
  }
}
