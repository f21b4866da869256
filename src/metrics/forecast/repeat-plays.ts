import { HOUR } from "../../runtime/calendar.js";
import { SparseWriter, type SparseRows } from "../../stats/linear/sparse-rows.js";
import { outcomeOf } from "../play-log/play-log.js";
import { visitHistories, type TimedLog } from "../play-log/timed-log.js";
import { Familiarity } from "./familiarity.js";
import type { Norms } from "./norms.js";
import { addPredictors, MOST_IN_A_ROW } from "./predictors.js";
import { Receptiveness, stamp } from "./receptiveness.js";
import { after, UNPLAYED } from "./standing.js";

/** A row for each play but the first of every history. A user's rows are together. */
export interface RepeatPlays {
  /** From earlier plays only. */
  predictors: SparseRows;
  /** 1 for a listen. */
  outcomes: Uint8Array;
  times: Float64Array;
  users: Int32Array;
  tracks: Int32Array;
  /** The history's earlier plays, and the listens among them. */
  plays: Int32Array;
  listens: Int32Array;
  norms: Norms;
}

export function repeatPlays(log: TimedLog, norms: Norms): RepeatPlays {
  const { listenRate } = norms;
  const readiness = readinessOfUsers(log, listenRate);
  let size = 0;
  visitHistories(log, (_user, _history, times) => (size += times.length - 1));
  const writer = new SparseWriter(size, size * MOST_IN_A_ROW);
  const [users, tracks, plays, listens] = Array.from({ length: 4 }, () => new Int32Array(size));
  const table = {
    outcomes: new Uint8Array(size),
    times: new Float64Array(size),
    users,
    tracks,
    plays,
    listens,
  };
  let row = 0;
  visitHistories(log, (user, history, times) => {
    const familiarity = new Familiarity();
    let standing = UNPLAYED;
    for (let play = 0; play < times.length; play++) {
      const outcome = outcomeOf(history, play);
      if (play > 0) {
        addPredictors(
          writer,
          {
            standing,
            familiarity: familiarity.at(times[play] / HOUR),
            gapHours: (times[play] - times[play - 1]) / HOUR,
            readiness: readiness[user].on(times[play]),
          },
          norms,
        );
        writer.endRow();
        table.outcomes[row] = outcome;
        table.times[row] = times[play];
        users[row] = user;
        tracks[row] = history.track;
        plays[row] = play;
        listens[row++] = familiarity.listens;
      }
      standing = after(standing, outcome, listenRate);
      if (outcome === 1) familiarity.add(times[play] / HOUR);
    }
  });
  return { ...table, norms, predictors: writer.finish() };
}

function readinessOfUsers(log: TimedLog, listenRate: number): Receptiveness[] {
  const stamps: number[][] = [];
  visitHistories(log, (user, history, times) => {
    const own = (stamps[user] ??= []);
    times.forEach((time, play) => own.push(stamp(time, outcomeOf(history, play))));
  });
  return stamps.map((own) => new Receptiveness(own, listenRate));
}

/** The distinct users of some rows, which ascend. */
export function countUsers({ users }: RepeatPlays, rows: number[]): number {
  return rows.filter((row, index) => index === 0 || users[row] !== users[rows[index - 1]]).length;
}
