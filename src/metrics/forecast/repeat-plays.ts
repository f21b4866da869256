import { HOUR } from "../../runtime/calendar.js";
import { SparseWriter, type SparseRows } from "../../stats/linear/sparse-rows.js";
import { outcomeOf, visitHistories, type TimedLog } from "../play-log/play-log.js";
import { Familiarity } from "./familiarity.js";
import { type Norms, addPredictors, MOST_IN_A_ROW, after, UNPLAYED } from "./predictors.js";
import { Receptiveness, packPlay } from "./receptiveness.js";

/** What the forecast learns from, in columns. It has a row for each play but the first of every history. */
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
  const ofUsers = receptivenessOfUsers(log, listenRate);
  let size = 0;
  visitHistories(log, (_user, _history, times) => (size += times.length - 1));
  const writer = new SparseWriter(size, size * MOST_IN_A_ROW);
  const [users, tracks, plays, listens] = Array.from({ length: 4 }, () => new Int32Array(size));
  const [outcomes, playTimes] = [new Uint8Array(size), new Float64Array(size)];
  let row = 0;
  visitHistories(log, (user, history, times) => {
    const heard = new Familiarity();
    let standing = UNPLAYED;
    for (let play = 0; play < times.length; play++) {
      const outcome = outcomeOf(history, play);
      if (play > 0) {
        const familiarity = heard.at(times[play] / HOUR);
        const gapHours = (times[play] - times[play - 1]) / HOUR;
        const receptiveness = ofUsers[user].on(times[play]);
        addPredictors(writer, { standing, familiarity, gapHours, receptiveness }, norms);
        writer.endRow();
        outcomes[row] = outcome;
        playTimes[row] = times[play];
        users[row] = user;
        tracks[row] = history.track;
        plays[row] = play;
        listens[row++] = heard.listens;
      }
      standing = after(standing, outcome, listenRate);
      if (outcome === 1) heard.add(times[play] / HOUR);
    }
  });
  return { predictors: writer.finish(), outcomes, times: playTimes, users, tracks, plays, listens, norms };
}

function receptivenessOfUsers(log: TimedLog, listenRate: number): Receptiveness[] {
  const packed: number[][] = [];
  visitHistories(log, (user, history, times) => {
    const own = (packed[user] ??= []);
    times.forEach((time, play) => own.push(packPlay(time, outcomeOf(history, play))));
  });
  return packed.map((own) => new Receptiveness(own, listenRate));
}
