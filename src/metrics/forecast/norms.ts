import { outcomeOf } from "../play-log/play-log.js";
import { visitHistories, type TimedLog } from "../play-log/timed-log.js";

/** What is usual in a log. Predictors are measured against it. */
export interface Norms {
  listenRate: number;
  /** The exposure that 99% of the repeat plays do not pass, or 200 if that is less. */
  horizon: number;
}

const FARTHEST = 200;

export function normsBefore(log: TimedLog, time: number): Norms {
  const byExposure = Array<number>(FARTHEST + 1).fill(0);
  let [listens, plays] = [0, 0];
  visitHistories(log, (_user, history, times) => {
    for (let play = 0; times[play] < time; play++, plays++) {
      listens += outcomeOf(history, play);
      byExposure[Math.min(play + 1, FARTHEST)]++;
    }
  });
  let [horizon, beyond] = [FARTHEST, 0];
  while (horizon > 2 && (beyond += byExposure[horizon]) <= 0.01 * (plays - byExposure[1])) horizon--;
  return { listenRate: listens / plays, horizon };
}
