import { dayOf } from "../../runtime/calendar.js";
import { logit } from "../../stats/regression/logistic.js";

/** About the last 200 plays count. */
const FADE = 1 - 1 / 200;

/** A new user is taken to have this many plays at the log's listen rate. */
const PRIOR_PLAYS = 10;

/**
 * How ready a user has lately been to listen to anything: the log odds of their listen rate, less those of the log's.
 * It is held for a whole day at its value when the day began. The last few plays would predict the next far better,
 * since skips come in runs, but nobody knows what will come just before a play in the future.
 */
export class Receptiveness {
  private readonly byDay = new Map<number, number>();
  private readonly latest: number;

  /** `packedPlays` has each of the user's plays, in any order, as `packPlay` gives it. */
  constructor(packedPlays: number[], listenRate: number) {
    let [listens, plays, today] = [0, 0, NaN];
    const value = (): number =>
      logit((listens + PRIOR_PLAYS * listenRate) / (plays + PRIOR_PLAYS)) - logit(listenRate);
    for (const packed of new Float64Array(packedPlays).sort()) {
      const time = Math.floor(packed / 2);
      const outcome = packed - 2 * time;
      if (dayOf(time) !== today) this.byDay.set((today = dayOf(time)), value());
      listens = FADE * listens + outcome;
      plays = FADE * plays + 1;
    }
    this.latest = value();
  }

  /** The value on the day of one of the user's plays. With no time given, the value after all of them. */
  on(time = Infinity): number {
    return this.byDay.get(dayOf(time)) ?? this.latest;
  }
}

/** Packs a play into one number that sorts by time, with skips first. Numbers sort much faster than objects do. */
export function packPlay(time: number, outcome: number): number {
  return 2 * time + outcome;
}
