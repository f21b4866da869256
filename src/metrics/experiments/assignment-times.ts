import { firstAtLeast } from "../../runtime/collections/first-at-least.js";
import type { TimeOf } from "../../store/catalog/users/field-changes.js";
import type { Trial } from "./trial.js";

/**
 * When each user was assigned. What they became later may be an effect of their variant, so a user without one such
 * time gets the experiment's first, and where no assignment has a time, everyone gets the beginning of time.
 */
export function assignmentTimes({ users, assignedAt }: Trial["entrants"]): TimeOf {
  const first = assignedAt.reduce((least, time) => (time < least ? time : least), Infinity);
  const fallback = first === Infinity ? -Infinity : first;
  return (user) => {
    const position = firstAtLeast(users, user);
    return users[position] === user && !Number.isNaN(assignedAt[position]) ? assignedAt[position] : fallback;
  };
}
