import { Random } from "../../runtime/random.js";

export type Subset = "training" | "stopping" | "holdout";

/** Each part needs a user. */
export const FEWEST_USERS = 5;

/**
 * Each user's part, for users numbered from 0: a fifth are held out to score the model, and a fifth of the
 * rest decide when to stop. Splitting responses instead would let the model recognise a user's other weeks.
 */
export function splitUsers(users: number, seed: number): Subset[] {
  const holdout = Math.round(users / 5);
  const stopping = Math.round((users - holdout) / 5);
  const parts = Array.from({ length: users }, (_, index): Subset =>
    index < holdout ? "holdout" : index < holdout + stopping ? "stopping" : "training",
  );
  return new Random(seed, 1).shuffle(parts);
}
