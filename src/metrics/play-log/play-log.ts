import { outcomeOfCode } from "../../engine/layout/gaps.js";
import type { History } from "../../engine/layout/histories.js";
import { sharedIntegers } from "../../runtime/collections/shared-arrays.js";

/**
 * Histories for a model to learn from, in columns. Users and tracks are numbered in the order of their ids, because
 * their keys depend on the order of arrival.
 */
export interface PlayLog {
  /** User u's histories run from `firstHistory[u]` up to `firstHistory[u + 1]`, in order of track. */
  firstHistory: Int32Array;
  /** By history. */
  trackOf: Int32Array;
  /** History h's plays run from `firstPlay[h]` up to `firstPlay[h + 1]`. */
  firstPlay: Int32Array;
  /** By play: its gap and its outcome. */
  codes: Uint8Array;
  /** Track numbers are below this. */
  tracks: number;
}

export function historyAt({ trackOf, firstPlay, codes }: PlayLog, history: number): LoggedHistory {
  const firstCode = firstPlay[history];
  return { track: trackOf[history], plays: firstPlay[history + 1] - firstCode, codes, firstCode };
}

export type LoggedHistory = Omit<History, "listenBits">;

/** 1 if a play, counted from 0, is a listen, and otherwise 0. */
export function outcomeOf({ codes, firstCode }: LoggedHistory, play: number): number {
  return outcomeOfCode(codes[firstCode + play]);
}

/** Fills a log in shared memory, user after user. */
export class PlayLogWriter {
  private readonly log: PlayLog;
  private users = 0;
  private histories = 0;

  /** `tracks` is exact, and the other sizes are upper bounds. */
  constructor(most: Record<"users" | "histories" | "plays" | "tracks", number>) {
    this.log = {
      firstHistory: sharedIntegers(most.users + 1),
      trackOf: sharedIntegers(most.histories),
      firstPlay: sharedIntegers(most.histories + 1),
      codes: new Uint8Array(new SharedArrayBuffer(most.plays)),
      tracks: most.tracks,
    };
  }

  add({ track, plays, codes, firstCode }: LoggedHistory): void {
    const { log } = this;
    const start = log.firstPlay[this.histories];
    for (let play = 0; play < plays; play++) log.codes[start + play] = codes[firstCode + play];
    log.trackOf[this.histories] = track;
    log.firstPlay[++this.histories] = start + plays;
  }

  endUser(): void {
    this.log.firstHistory[++this.users] = this.histories;
  }

  finish(): PlayLog {
    const { log, users, histories } = this;
    return {
      firstHistory: log.firstHistory.subarray(0, users + 1),
      trackOf: log.trackOf.subarray(0, histories),
      firstPlay: log.firstPlay.subarray(0, histories + 1),
      codes: log.codes.subarray(0, log.firstPlay[histories]),
      tracks: log.tracks,
    };
  }
}

export interface TimedLog extends PlayLog {
  /** By play: when it began, in milliseconds since 1970. */
  times: Float64Array;
}

/** Gives each history with its user and the times of its plays. */
export function visitHistories(
  log: TimedLog,
  visit: (user: number, history: LoggedHistory, times: Float64Array) => void,
): void {
  const { firstHistory, firstPlay, times } = log;
  for (let user = 0; user + 1 < firstHistory.length; user++) {
    for (let history = firstHistory[user]; history < firstHistory[user + 1]; history++)
      visit(user, historyAt(log, history), times.subarray(firstPlay[history], firstPlay[history + 1]));
  }
}

/** For each share, the time before which that share of the plays began. Plays at one time stay together. */
export function splitTimes({ times }: TimedLog, shares: number[]): number[] {
  const sorted = times.toSorted();
  return shares.map((share) => sorted[Math.floor(share * sorted.length)]);
}
