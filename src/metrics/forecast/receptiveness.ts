import { dayOf } from "../../runtime/calendar.js";
import { logit } from "../../stats/regression/logistic.js";

/** About the last 200 plays count. */
const FADE = 1 - 1 / 200;

/** A new user is taken to have this many plays at the log's listen rate. */
const PRIOR_PLAYS = 10;

/**
 * The user's term: the log odds of their listening to anything lately, less the log's. A day takes the value
 * that it began with. The last few plays would predict the next far better, since skips come in runs, but
 * they are not known of any play that a forecast is wanted for.
 */
export class Receptiveness {
  private readonly byDay = new Map<number, number>();
  private readonly latest: number;

  /** `stamps` has a `stamp` for each of the user's plays, in any order. */
  constructor(stamps: number[], listenRate: number) {
    let [listens, plays, today] = [0, 0, NaN];
    const value = (): number =>
      logit((listens + PRIOR_PLAYS * listenRate) / (plays + PRIOR_PLAYS)) - logit(listenRate);
    for (const stamped of new Float64Array(stamps).sort()) {
      const time = Math.floor(stamped / 2);
      if (dayOf(time) !== today) this.byDay.set((today = dayOf(time)), value());
      listens = FADE * listens + (stamped - 2 * time);
      plays = FADE * plays + 1;
    }
    this.latest = value();
  }

  /** On the day of one of the user's plays; with no time given, after them all. */
  on(time = Infinity): number {
    return this.byDay.get(dayOf(time)) ?? this.latest;
  }
}

/** A play as one number, which sorts by time with skips first. */
export function stamp(time: number, outcome: number): number {
  return 2 * time + outcome;
}
