import { wordsOfBits } from "../../runtime/collections/bit-strings.js";
import type { FullColumns, FullSample } from "./full-sample.js";
import { LAST_EXPOSURE } from "./range.js";
import { ROW, type GroupedCounts } from "./state-counts.js";

/**
 * Counting each play of each history would be slow. So histories are read a *run* of four plays at a time, and those
 * that make the same run from the same state are tallied together. Only the distinct runs, which are few, are then
 * taken apart into plays.
 */
const RUN_PLAYS = 4;

/**
 * A run is packed into one integer, which is also its index in the tally. These are the bits at which its parts
 * start. `outcomes` has a bit for each play, and above them a 1 that marks their end, since a history's last run may
 * be short. The other parts are the history's state before the run: whether its last play was a listen, whether it is
 * counted, its group in the jackknife, and its listens so far.
 */
const enum RUN {
  outcomes = 0,
  lastWasListen = 5,
  counted = 6,
  group = 7,
  listens = 12,
}

/** The mask of both `outcomes` and `group`. */
const FIVE_BITS = 31;

/** The number of ones in each number of four bits, which is the listens in a run's outcomes. */
const LISTENS_IN = Uint8Array.of(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);

/** By run, how many histories make it. All curves share it, since it is large, and each leaves it all zeros. */
const TALLY = new Int32Array(LAST_EXPOSURE << RUN.listens);

/** The different runs at the same four exposures, and how many histories make each. */
interface Runs {
  count: number;
  runs: Int32Array;
  histories: Int32Array;
  /** The fewest and the most listens that any of those histories had before its run. */
  fewest: number;
  most: number;
}

/** Yields each group's plays by state, for each exposure from 1 to the last point's. Each yield overwrites the last. */
export function* countStates(sample: FullSample): Iterable<GroupedCounts> {
  const { last } = sample.outline;
  const size = last * ROW.size;
  const counts = new Int32Array(sample.groupCount * size);
  const byGroup = Array.from({ length: sample.groupCount }, (_, group) =>
    counts.subarray(group * size, (group + 1) * size),
  );
  const reader = new RunReader(sample.columns);
  for (let done = 0; done < last; done += RUN_PLAYS) {
    const runs = reader.read(done);
    for (let play = 0; play < Math.min(RUN_PLAYS, last - done); play++) {
      counts.fill(0);
      countPlay(runs, play, counts, size);
      yield { byGroup, fewest: runs.fewest, most: runs.most + play };
    }
  }
}

/** Adds play number `play` (from 0) of each run to `counts`, which has `size` cells for each group. */
function countPlay({ count, runs, histories }: Runs, play: number, counts: Int32Array, size: number): void {
  for (let i = 0; i < count; i++) {
    const run = runs[i];
    const outcomes = run & FIVE_BITS;
    const hasEnded = outcomes >> (play + 1) === 0;
    if (hasEnded) continue;
    const outcome = (outcomes >> play) & 1;
    const lastWasListen = (run >> (play === 0 ? RUN.lastWasListen : play - 1)) & 1;
    const listens = (run >> RUN.listens) + LISTENS_IN[outcomes & ((1 << play) - 1)];
    const row = ((run >> RUN.group) & FIVE_BITS) * size + listens * ROW.size;
    counts[row + lastWasListen * ROW.afterListen + outcome] += histories[i];
    counts[row + ROW.counted + outcome] += ((run >> RUN.counted) & 1) * histories[i];
  }
}

/** Walks all histories side by side, and forgets each when it ends. */
class RunReader {
  /** For each history that has not ended: its index in the columns, its first word of `listenBits`, and its state. */
  private readonly indexes: Int32Array;
  private readonly starts: Int32Array;
  private readonly states: Int32Array;
  private remaining: number;
  private readonly runs: Int32Array;
  private readonly histories: Int32Array;

  constructor(private readonly columns: FullColumns) {
    const { plays, groups, counted } = columns;
    this.remaining = plays.length;
    [this.indexes, this.starts, this.states, this.runs, this.histories] = Array.from(
      { length: 5 },
      () => new Int32Array(plays.length),
    );
    for (let i = 0, start = 0; i < plays.length; start += wordsOfBits(plays[i++])) {
      this.indexes[i] = i;
      this.starts[i] = start;
      this.states[i] = (groups[i] << RUN.group) | (counted[i] << RUN.counted);
    }
  }

  /** The runs that follow the `done` plays read so far. They hold until the next call. */
  read(done: number): Runs {
    const runs = this.emptyTally(this.tallyRuns(done));
    this.dropEnded(done + RUN_PLAYS);
    return runs;
  }

  /** Moves each history's state past its next run, and returns how many different runs there are. */
  private tallyRuns(done: number): number {
    const { indexes, starts, states, remaining, runs } = this;
    const { plays, listenBits, weights } = this.columns;
    const tally = TALLY;
    let count = 0;
    for (let i = 0; i < remaining; i++) {
      const index = indexes[i];
      const state = states[i];
      const end = 1 << Math.min(plays[index] - done, RUN_PLAYS);
      const outcomes = (listenBits[starts[i] + (done >> 5)] >> (done & 31)) & (end - 1);
      const run = state | end | outcomes;
      // The run is always written, but the list grows only if it is new. A branch here would often be mispredicted.
      runs[count] = run;
      count += +(tally[run] === 0);
      tally[run] += weights[index];
      states[i] =
        (state & ~(1 << RUN.lastWasListen)) +
        ((outcomes >> (RUN_PLAYS - 1)) << RUN.lastWasListen) +
        (LISTENS_IN[outcomes] << RUN.listens);
    }
    return count;
  }

  /** Moves the histories that have over `done` plays to the front of the lists, again without a branch. */
  private dropEnded(done: number): void {
    const { indexes, starts, states, remaining } = this;
    const { plays } = this.columns;
    this.remaining = 0;
    for (let i = 0; i < remaining; i++) {
      const kept = this.remaining;
      this.remaining += +(plays[indexes[i]] > done);
      indexes[kept] = indexes[i];
      starts[kept] = starts[i];
      states[kept] = states[i];
    }
  }

  /** Takes the counts of the distinct runs out of the tally. */
  private emptyTally(count: number): Runs {
    const { runs, histories } = this;
    const tally = TALLY;
    let fewest = count > 0 ? LAST_EXPOSURE : 0;
    let most = 0;
    for (let i = 0; i < count; i++) {
      histories[i] = tally[runs[i]];
      tally[runs[i]] = 0;
      fewest = Math.min(fewest, runs[i] >> RUN.listens);
      most = Math.max(most, runs[i] >> RUN.listens);
    }
    return { count, runs, histories, fewest, most };
  }
}
