import { RepriseError } from "../runtime/reprise-error.js";
import type { Grants } from "../store/access/api-key.js";
import type { Reader } from "../store/db/reader.js";

// docs/access.md has the promise that this folder keeps. Its words:
// - a trait is something that a public key can select users by, and to blur it is to treat some values as unknown;
// - a block is the users who agree in every blurred trait, and a pool is tracks that count only together;
// - a crowd is the distinct users of one track or cell, counted only until there are enough;
// - a turnout is who has a part in one figure, for which blocks may have to be blurred again;
// - to screen an answer is to take out of it what rests on too few users.

/** Nothing that a public key can ask is about fewer users than this. */
export const FEWEST_USERS = 10;

export const WHY_HIDDEN = `This is hidden: it rests on under ${FEWEST_USERS} users, or would reveal as few by subtraction.`;

/** The store as one public key sees it. */
export interface PublicView extends Grants {
  reader: Reader;
}

/** An answer from which some figures may have been taken out. */
export type Screened<Answer> = Answer | ({ hidden: true } & { [Field in keyof Answer]?: unknown });

/** Whether there are some users, but not enough. Zero is safe to show, since it describes nobody. */
export function isTooFew(users: number): boolean {
  return users > 0 && users < FEWEST_USERS;
}

/** The refusal of a whole answer. It does not say whether there are any users behind it. */
export function hiddenAnswer(): RepriseError {
  return new RepriseError("COHORT_TOO_SMALL", `${WHY_HIDDEN} Widen the filters, or use an analyst key.`);
}

export function requireCohort(users: number): void {
  if (users < FEWEST_USERS) throw hiddenAnswer();
}

/** `forbidden("name users")` reads: An aggregates key may not name users. Use an analyst key for that. */
export function forbidden(what: string): RepriseError {
  return new RepriseError("FORBIDDEN", `An aggregates key may not ${what}. Use an analyst key for that.`);
}
