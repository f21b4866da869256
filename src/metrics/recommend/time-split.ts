import { defineTask } from "../../runtime/task.js";
import {
  historyAt,
  outcomeOf,
  PlayLogWriter,
  type LoggedHistory,
  type PlayLog,
  splitTimes,
  visitHistories,
  type TimedLog,
} from "../play-log/play-log.js";

/** A user to score in one part of the log. Tracks are given by their number in the log. */
export interface Case {
  user: number;
  /** Played before the part began. */
  played: number[];
  /** Listened to in the part, never played before it, and listened to by someone in the training part. */
  wanted: number[];
}

export interface TimeSplit {
  tuningFrom: number;
  testFrom: number;
  training: PlayLog;
  tuning: Case[];
  test: Case[];
}

/** These bound the cost of ranking. The log's users are in random order, so the first are a fair sample. */
const MOST_TUNING_USERS = 2000;
const MOST_TEST_USERS = 10_000;

export const TIME_SPLIT = defineTask(import.meta, timeSplit);

/** Splits the plays by time: the first 70% are for training, the next 15% for tuning and the last 15% for the test. */
function timeSplit(log: TimedLog): TimeSplit {
  const [tuningFrom, testFrom] = splitTimes(log, [0.7, 0.85]);
  const known = { users: new Set<number>(), tracks: new Set<number>() };
  visitHistories(log, (user, history, times) => {
    if (!hasListen(history, playsBefore(times, tuningFrom))) return;
    known.users.add(user);
    known.tracks.add(history.track);
  });
  const cases = (from: number, to: number, most: number): Case[] => {
    const all = new Map(
      [...known.users].map((user): [number, Case] => [user, { user, played: [], wanted: [] }]),
    );
    visitHistories(log, (user, history, times) => {
      const track = history.track;
      if (!known.tracks.has(track)) return;
      if (times[0] < from) all.get(user)?.played.push(track);
      else if (hasListen(history, playsBefore(times, to))) all.get(user)?.wanted.push(track);
    });
    return [...all.values()].filter(({ wanted }) => wanted.length > 0).slice(0, most);
  };
  return {
    tuningFrom,
    testFrom,
    training: logBefore(log, tuningFrom),
    tuning: cases(tuningFrom, testFrom, MOST_TUNING_USERS),
    test: cases(testFrom, Infinity, MOST_TEST_USERS),
  };
}

/** The log as it stood at `time`. A play's code depends on no later play, so a history is simply cut. */
function logBefore(log: TimedLog, time: number): PlayLog {
  const { firstHistory, firstPlay, trackOf, times, tracks } = log;
  const users = firstHistory.length - 1;
  const cut = new PlayLogWriter({ users, histories: trackOf.length, plays: times.length, tracks });
  for (let user = 0; user < users; user++) {
    for (let history = firstHistory[user]; history < firstHistory[user + 1]; history++) {
      const plays = playsBefore(times.subarray(firstPlay[history], firstPlay[history + 1]), time);
      if (plays > 0) cut.add({ ...historyAt(log, history), plays });
    }
    cut.endUser();
  }
  return cut.finish();
}

function playsBefore(times: Float64Array, time: number): number {
  return times.findLastIndex((began) => began < time) + 1;
}

function hasListen(history: LoggedHistory, plays: number): boolean {
  for (let play = 0; play < plays; play++) if (outcomeOf(history, play) === 1) return true;
  return false;
}
