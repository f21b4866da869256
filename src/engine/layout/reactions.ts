import { startOfWeek } from "../../runtime/calendar.js";
import type { WordList } from "../../runtime/collections/word-list.js";
import { SignalCounter } from "../signal-counter.js";
import { Cursor } from "./block.js";
import type { Timeline } from "./timeline.js";

/** A user's reactions are their number, and then these words for each. */
const enum ROW {
  /** The week, above the bits of the signal. */
  weekAndSignal = 0,
  intoWeek = 1,
  size = 2,
}

const SIGNAL_BITS = 3;

/**
 * One user's signals on a surface other than listens and skips, in order of time, by their index from 0. They are
 * few, and they are all that a default readout counts. A new one has none.
 */
export class Reactions extends Cursor {
  length = 0;
  private rowsAt = 0;

  /** Milliseconds since 1970. */
  time(index: number): number {
    const row = this.rowsAt + index * ROW.size;
    return startOfWeek(this.words[row + ROW.weekAndSignal] >> SIGNAL_BITS) + this.words[row + ROW.intoWeek];
  }

  signal(index: number): number {
    return this.words[this.rowsAt + index * ROW.size + ROW.weekAndSignal] & (2 ** SIGNAL_BITS - 1);
  }

  protected readHeader(start: number): void {
    this.length = this.words[start];
    this.rowsAt = start + 1;
  }
}

export class ReactionsWriter {
  private readonly counter: SignalCounter;

  constructor(surface: number) {
    this.counter = new SignalCounter(surface);
  }

  write(timeline: Timeline, run: WordList): void {
    const { counter } = this;
    const header = run.length;
    counter.open(timeline);
    for (let place = 0, index = 0; place < timeline.weeks; place++) {
      for (const end = timeline.endOfWeek(place); index < end; index++) {
        const signal = counter.reactionAt(index);
        if (signal < 0) continue;
        if (run.length === header) run.push(0);
        const row = run.extend(ROW.size);
        run.words[header]++;
        run.words[row + ROW.weekAndSignal] = (timeline.weekAt(place) << SIGNAL_BITS) | signal;
        run.words[row + ROW.intoWeek] = timeline.intoWeek(index);
      }
    }
  }
}
