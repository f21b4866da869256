import { historyAt, type LoggedHistory, type PlayLog } from "./play-log.js";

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
