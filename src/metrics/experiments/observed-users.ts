import type { CursorOf, Form } from "../../engine/projections.js";
import type { Fold } from "../../engine/reducer.js";
import { firstAtLeast } from "../../runtime/collections/first-at-least.js";
import type { UserRange } from "../../store/events/read-rows.js";

/**
 * Users whose behaviour is measured from their own assignment up to a common end. A user's *position* is their index
 * in both columns, and in every column of values that is measured for them.
 */
export interface ObservedUsers {
  /** Ascending. */
  users: Int32Array;
  /** Milliseconds since 1970; NaN for a user who has outcomes only. */
  assignedAt: Float64Array;
  /** Infinity for no end. */
  endsAt: number;
}

/** For a reducer's `narrow`: the same question, about only those of its users who are in a range of keys. */
export function narrowObserved<Question extends { observedUsers: ObservedUsers }>(
  question: Question,
  range: UserRange,
): Question {
  const { users, assignedAt, endsAt } = question.observedUsers;
  const [from, to] = [firstAtLeast(users, range.first), firstAtLeast(users, range.last + 1)];
  const observedUsers = { users: users.slice(from, to), assignedAt: assignedAt.slice(from, to), endsAt };
  return { ...question, observedUsers };
}

/**
 * A fold that calls `measure` for every user in order, and ends with the `columns` that it has filled. The engine
 * passes over users who have nothing in the projection, so those are measured here, with the `empty` cursor.
 */
export function measureEach<Name extends Form>(
  { users }: ObservedUsers,
  columns: Float64Array[],
  empty: CursorOf<Name>,
  measure: (position: number, cursor: CursorOf<Name>) => void,
): Fold<Name, Float64Array[]> {
  let next = 0;
  return {
    add(user, cursor) {
      while (users[next] < user) measure(next++, empty);
      measure(next++, cursor);
    },
    end() {
      while (next < users.length) measure(next++, empty);
      return columns;
    },
  };
}

/** Joins the columns that the tasks of a reducer filled, each for some of the users, into columns for all of them. */
export function joinColumns(parts: Float64Array[][], columns: number, users: number): Float64Array[] {
  return Array.from({ length: columns }, (_, column) => {
    const joined = new Float64Array(users);
    let start = 0;
    for (const part of parts) {
      joined.set(part[column], start);
      start += part[column].length;
    }
    return joined;
  });
}
