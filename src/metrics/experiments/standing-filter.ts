import { firstAtLeast } from "../../runtime/collections/first-at-least.js";
import type { KeySet } from "../../runtime/collections/key-set.js";
import { quote } from "../../runtime/reprise-error.js";
import { grouped } from "../../runtime/text/grouped.js";
import { excessPValue } from "../../stats/inference/excess.js";
import { hasAttribute } from "../../store/catalog/known-names.js";
import type { TimeOf } from "../../store/catalog/users/field-changes.js";
import { selectUsersAsOf } from "../../store/catalog/users/select-users-at.js";
import type { Reader } from "../../store/db/reader.js";
import { weightOf, type Definition } from "../../store/experiments/definition.js";
import type { Entrants } from "../../store/experiments/entrants.js";
import { ALARM } from "./alarm.js";
import { earliest } from "./measurement.js";

/** An experiment's users once its definition's filter is applied. */
export interface Admission {
  /** Those who pass. The variants are still all that anyone was assigned to. */
  entrants: Entrants;
  /** The time as of which each user's age and attributes are read. */
  describedAt: TimeOf;
  /** How many of those assigned do not pass. */
  usersFilteredOut: number;
  /** Whether more of them are in some variant than its weight explains. */
  filterIsLopsided: boolean;
  /** Says so, and which of the filter's attributes no user has. Null if there is nothing to say. */
  filterWarning: string | null;
}

/**
 * Whoever fails the filter is as if never assigned, also to the checks of validity. What a user was at assignment cannot
 * depend on their variant, so those who pass are a randomised experiment of their own. But a flag can be written
 * afterwards, for all time. If it depends on the variant, that shows far sooner among the few who are left out than in
 * the split of the many who stay.
 */
export async function admit(
  reader: Reader,
  assigned: Entrants,
  definition: Definition | null,
  variants: string[],
): Promise<Admission> {
  const filter = definition?.users;
  const describedAt = assignmentTimes(assigned);
  const passing = await selectUsersAsOf(reader, { ...filter, isStored: true }, describedAt);
  const entrants = entrantsAmong(assigned, passing);
  const size = ({ users, inSeveral }: Entrants): number => users.length + inSeveral.length;
  const leftOut = countLeftOut(assigned, passing, variants);
  const filterIsLopsided =
    excessPValue(
      leftOut,
      variants.map((name) => weightOf(definition, name)),
    ) < ALARM;
  const warnings = [
    await warnOfUnknown(reader, filter),
    filterIsLopsided && warnOfLopsided(variants, leftOut),
  ];
  return {
    entrants,
    describedAt,
    usersFilteredOut: size(assigned) - size(entrants),
    filterIsLopsided,
    filterWarning: warnings.filter(Boolean).join(" ") || null,
  };
}

/** The entrants among these users (null: everyone). */
export function entrantsAmong(entrants: Entrants, wanted: KeySet | null): Entrants {
  if (wanted === null) return entrants;
  const { users, variantOf, assignedAt, variants, inSeveral, inSeveralSince } = entrants;
  const keep = (_: number, index: number): boolean => wanted.has(users[index]);
  return {
    users: users.filter(keep),
    variantOf: variantOf.filter(keep),
    assignedAt: assignedAt.filter(keep),
    variants,
    inSeveral: inSeveral.filter((user) => wanted.has(user)),
    inSeveralSince: inSeveralSince.filter((_, index) => wanted.has(inSeveral[index])),
  };
}

/**
 * When each user was first assigned. What a user became later may be an effect of their variant, so one who has no time
 * of their own gets the experiment's first. If no assignment has a time, everyone gets the beginning of time.
 */
function assignmentTimes({ users, assignedAt, inSeveral, inSeveralSince }: Entrants): TimeOf {
  let first: number | undefined;
  const timeAmong = (keys: Int32Array, times: Float64Array, user: number): number | undefined => {
    const position = firstAtLeast(keys, user);
    return keys[position] === user ? times[position] : undefined;
  };
  return (user) => {
    const own = timeAmong(users, assignedAt, user) ?? timeAmong(inSeveral, inSeveralSince, user) ?? NaN;
    if (!Number.isNaN(own)) return own;
    first ??= earliest(assignedAt);
    return first === Infinity ? -Infinity : first;
  };
}

/** How many users of each of these variants do not pass. Those who were seen in several belong to none. */
function countLeftOut(assigned: Entrants, passing: KeySet | null, variants: string[]): number[] {
  const counts = assigned.variants.map(() => 0);
  if (passing)
    assigned.users.forEach((user, at) => (counts[assigned.variantOf[at]] += Number(!passing.has(user))));
  return variants.map((name) => counts[assigned.variants.indexOf(name)] ?? 0);
}

function warnOfLopsided(variants: string[], leftOut: number[]): string {
  const counts = variants.map((name, at) => `${grouped(leftOut[at])} in ${quote(name)}`).join(", ");
  return `The users whom the definition's filter leaves out (${counts}) do not follow the planned split (p < ${ALARM}). Flag users by a rule that their variant cannot affect, or keep bots from being assigned and run the experiment again.`;
}

/** An attribute may be yet to come, or misspelt, and then a filter that should keep bots out would keep them in. */
async function warnOfUnknown(reader: Reader, filter: Definition["users"]): Promise<string | null> {
  const warnings = new Set<string>();
  for (const { name, notIn } of filter?.attributes ?? []) {
    if (await hasAttribute(reader, "users", name)) continue;
    warnings.add(
      `No user has the attribute ${quote(name)}, so the definition's condition on it leaves out ${notIn ? "nobody" : "everyone"}.`,
    );
  }
  return warnings.size === 0 ? null : [...warnings, "Import it, or mend its name."].join(" ");
}
