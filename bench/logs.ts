import { simulateLongTail } from "../seeds/long-tail/long-tail.js";
import { LONG_TAIL_DAYS, simulateMembers } from "../seeds/long-tail/members.js";
import { simulateRepeats } from "../seeds/repeats.js";
import { isoDay } from "../src/runtime/calendar.js";
import { SEED, type Log } from "./log-files.js";

/** The main log: 60,000 users, 300,000 tracks and 10 million events, with a survey and an experiment. */
export const LONG_TAIL: Log = {
  name: "long-tail",
  users: 60_000,
  simulate: simulateLongTail,
  inTimeOrder: true,
  properties: ["platform", "app_version"],
  tables(options) {
    const { assignments, surveys } = simulateLongTail(options);
    return {
      assignments: Array.from(assignments(), ({ userId, assignedAt, ...rest }) => ({
        user_id: userId,
        assigned_at: new Date(assignedAt).toISOString(),
        ...rest,
      })),
      surveys: Array.from(surveys(), ({ userId, week, ...rest }) => ({
        user_id: userId,
        week: isoDay(week),
        ...rest,
      })),
    };
  },
};

/** A user of the main log, at any scale, who plays on most days from its start to its end. */
export const REGULAR = simulateMembers({ size: 1000, seed: SEED }).filter(
  ({ joins, leaves, attendance }) => leaves - joins === LONG_TAIL_DAYS && attendance > 0.5,
)[0].id;

/** The main log's most played track. */
export const TOP_TRACK = "t000000";

/** The size of the Deezer study: 125,000 users, 124 tracks and 9 million plays. */
export const REPEATS: Log = { name: "repeats", users: 125_000, simulate: simulateRepeats };
