import type { Writer } from "../db/writer.js";
import { changedParts, DEFINITION_PARTS, isSameDefinition } from "./compare-definitions.js";
import { appendVersion, lockHistory, type DefinitionVersion } from "./definition-history.js";
import { hasData } from "./has-data.js";

/**
 * Appends those of an export's versions, which are oldest first, that the store lacks. Returns how many.
 * A version that follows a different definition here than it did in the export is a redefinition, and can be an amendment.
 */
export async function restoreHistory(
  writer: Writer,
  name: string,
  exported: DefinitionVersion[],
): Promise<number> {
  const history = await lockHistory(writer, name);
  const held = history.versions.length;
  for (const [index, version] of exported.entries()) {
    if (history.versions.some((stored) => isCopyOf(stored, version))) continue;
    const inForce = history.versions.at(-1);
    const redefines = inForce && !(index > 0 && isCopyOf(inForce, exported[index - 1]));
    const changed =
      redefines && (await hasData(writer, history.experiment))
        ? changedParts(inForce.definition, version.definition)
        : [];
    const amendments = DEFINITION_PARTS.filter(
      (part) => changed.includes(part) || version.amendments.includes(part),
    );
    await appendVersion(writer, history, { ...version, amendments });
  }
  return history.versions.length - held;
}

/** An exported version with no time is known by its content alone. */
function isCopyOf(stored: DefinitionVersion, exported: DefinitionVersion): boolean {
  return (
    (exported.definedAt === null || exported.definedAt === stored.definedAt) &&
    isSameDefinition(stored.definition, exported.definition)
  );
}
