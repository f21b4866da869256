import { firstAtLeast } from "../../runtime/collections/first-at-least.js";
import type { WordList } from "../../runtime/collections/word-list.js";

export const NO_PART = -1;

/** Which part of a split trend each user is in, period by period. It is plain data, so a reducer can be sent it. */
export interface UserParts {
  count: number;
  /** By key, for a user who has no runs: the part plus one, or 0. */
  always: Int32Array;
  /** A *run* is some neighbouring periods in which a user is in one part. They are in order of user and time. */
  runs: Record<"users" | "ends" | "parts", Int32Array>;
}

/** The words of a run in a list: its user, the position after its last period, and its part. */
export const RUN_SIZE = 3;

export function addRun(list: WordList, user: number, end: number, part: number): void {
  for (const word of [user, end, part]) list.push(word);
}

/** Fills `partAt` with the user's part in each period. */
export function readParts({ always, runs }: UserParts, user: number, partAt: Int32Array): void {
  const { users, ends, parts } = runs;
  partAt.fill(user < always.length ? always[user] - 1 : NO_PART);
  for (let run = firstAtLeast(users, user), start = 0; users.at(run) === user; start = ends[run++])
    partAt.fill(parts[run], start, ends[run]);
}
