import { createKeys } from "../catalog/keys.js";
import { LOCKS } from "../db/locks.js";
import type { Writer } from "../db/writer.js";

/** The key of each experiment, creating those that are new. None of them can be deleted until this write ends. */
export async function holdExperiments(writer: Writer, names: readonly string[]): Promise<number[]> {
  // In an import this takes the lock that a deletion takes first, so the two cannot deadlock.
  await writer.holdOffErasure();
  await writer.lock(LOCKS.experiments, "shared");
  return createKeys(writer, "experiments", names);
}
