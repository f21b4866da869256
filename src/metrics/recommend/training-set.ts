import { defineTask } from "../../runtime/task.js";
import { SparseWriter, transpose, type SparseRows } from "../../stats/linear/sparse-rows.js";
import { historyAt, type PlayLog } from "../play-log/play-log.js";
import { DEFAULT_GRID, Grid } from "../reliability/grid.js";
import { scaleOf, weigher, type Scale, type Weighting } from "./weighting.js";

/** The weight of each history that has a listen. */
export interface TrainingSet {
  scale: Scale;
  /** The log's number of the track in each column: those that someone listened to, ascending. */
  tracks: number[];
  byUser: SparseRows;
  byTrack: SparseRows;
  /** How many users listened to the track in each column. */
  listeners: number[];
  /** How many users have a listen. */
  users: number;
  meanWeight: number;
}

export const TRAINING_SET = defineTask(import.meta, trainingSet);

/** The grid is built on the same plays that it then weighs, and on no others. */
function trainingSet({ log, weighting }: { log: PlayLog; weighting: Weighting }): TrainingSet {
  const { firstHistory, trackOf } = log;
  const grid = new Grid(DEFAULT_GRID);
  for (let history = 0; history < trackOf.length; history++) grid.add(historyAt(log, history));
  const scale = scaleOf(grid, weighting);
  const weigh = weigher(scale);
  const writer = new SparseWriter(firstHistory.length - 1, trackOf.length);
  const listeners = new Int32Array(log.tracks);
  for (let user = 0; user + 1 < firstHistory.length; user++) {
    for (let history = firstHistory[user]; history < firstHistory[user + 1]; history++) {
      const weight = weigh(historyAt(log, history));
      if (weight === 0) continue;
      writer.add(trackOf[history], weight);
      listeners[trackOf[history]]++;
    }
    writer.endRow();
  }
  const byUser = writer.finish();
  const tracks = [...listeners.keys()].filter((track) => listeners[track] > 0);
  const columnOf = new Int32Array(log.tracks);
  tracks.forEach((track, column) => (columnOf[track] = column));
  byUser.columns.forEach((track, entry) => (byUser.columns[entry] = columnOf[track]));
  return {
    scale,
    tracks,
    byUser,
    byTrack: transpose(byUser, tracks.length),
    listeners: tracks.map((track) => listeners[track]),
    users: byUser.starts.filter((start, user) => start < byUser.starts[user + 1]).length,
    meanWeight: byUser.values.reduce((sum, weight) => sum + weight, 0) / byUser.values.length,
  };
}
