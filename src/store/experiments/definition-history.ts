import type { Writer } from "../db/writer.js";
import { StoredDefinition } from "./experiment.js";
import { holdExperiments } from "./hold-experiments.js";

/** A definition with its time and amendments, as an export holds it too. */
export type DefinitionVersion = Pick<StoredDefinition, "definition" | "definedAt" | "amendments">;

/** A history that no other write can change until this one ends. */
interface LockedHistory {
  experiment: number;
  /** Oldest first. */
  versions: DefinitionVersion[];
}

/** Locks and reads an experiment's history. It creates the experiment if there is none of this name. */
export async function lockHistory(writer: Writer, name: string): Promise<LockedHistory> {
  const [experiment] = await holdExperiments(writer, [name]);
  await writer.run("select from experiments where key = $1 for update", [experiment]);
  const versions = await writer.entities((manager) =>
    manager.find(StoredDefinition, { where: { experimentKey: experiment }, order: { version: "ASC" } }),
  );
  return { experiment, versions };
}

/** Puts a definition in force. */
export async function appendVersion(
  writer: Writer,
  { experiment, versions }: LockedHistory,
  version: DefinitionVersion,
): Promise<void> {
  versions.push(version);
  const row = { ...version, experimentKey: experiment, version: versions.length };
  await writer.entities((manager) => manager.insert(StoredDefinition, row));
}
