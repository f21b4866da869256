import { findKeys, UNKNOWN } from "../catalog/keys.js";
import { LOCKS } from "../db/locks.js";
import type { Writer } from "../db/writer.js";

/**
 * Removes an experiment with its definitions, assignments and outcomes. Returns whether it existed.
 * What readers keep in memory of an experiment goes by its key, which is never used again, so they need not be told.
 */
export async function deleteExperiment(writer: Writer, name: string): Promise<boolean> {
  // Imports and erasures are waited for first, so that live assignments do not queue behind that wait.
  await writer.lock(LOCKS.importEnding, "alone");
  await writer.lock(LOCKS.experiments, "alone");
  const [key] = await findKeys(writer, "experiments", [name]);
  if (key === UNKNOWN) return false;
  // One plain statement for each table, since on Citus only the first two are distributed.
  for (const table of ["assignments", "outcomes", "experiment_definitions"])
    await writer.run(`delete from ${table} where experiment_key = $1`, [key]);
  await writer.run("delete from experiments where key = $1", [key]);
  return true;
}
