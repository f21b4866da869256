import { createKeys } from "../catalog/keys.js";
import { LOCKS } from "../db/locks.js";
import type { Writer } from "../db/writer.js";

/** The key of each experiment, creating those that are new. None of them can be deleted until this write ends. */
export async function holdExperiments(writer: Writer, names: readonly string[]): Promise<number[]> {
  // An import's `holdOffErasure` takes the lock `importEnding`, which a deletion takes before `experiments`.
  // Taking the two in the same order here keeps an import and a deletion from deadlocking.
  await writer.holdOffErasure();
  await writer.lock(LOCKS.experiments, "shared");
  return createKeys(writer, "experiments", names);
}
