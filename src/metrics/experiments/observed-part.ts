import type { CursorOf, Form } from "../../engine/projections.js";
import type { Fold } from "../../engine/reducer.js";
import { firstAtLeast } from "../../runtime/collections/first-at-least.js";
import type { UserRange } from "../../store/events/read-log.js";

/** The users of a cohort who are in one task of a reducer. The columns run in step, by position. */
export interface ObservedPart {
  /** Ascending. */
  users: Int32Array;
  /** Milliseconds since 1970; NaN for a user who has outcomes only. */
  assignedAt: Float64Array;
  /** Infinity for no end. */
  endsAt: number;
}

/** For a reducer's `narrow`: the same question, with only the part of its cohort that is in a range. */
export function narrowObserved<Question extends { cohort: ObservedPart }>(
  question: Question,
  range: UserRange,
): Question {
  const { users, assignedAt, endsAt } = question.cohort;
  const [from, to] = [firstAtLeast(users, range.first), firstAtLeast(users, range.last + 1)];
  return {
    ...question,
    cohort: { users: users.slice(from, to), assignedAt: assignedAt.slice(from, to), endsAt },
  };
}

/**
 * A fold that measures each user of a part, in order. Those who have nothing in the projection get `empty` for a
 * cursor. Its result is `columns`, which `measure` fills.
 */
export function measureEach<Name extends Form>(
  { users }: ObservedPart,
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

/** The columns of the whole cohort, from those of its parts. */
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
