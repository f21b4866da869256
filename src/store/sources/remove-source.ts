import { findBatchKeys } from "../events/batch-keys.js";
import { changeEntries, type OnProgress } from "../events/change-entries.js";
import { Outcome } from "../events/outcome.js";
import { removeSpans, removeSpansOf } from "../overlap/spans.js";
import { RepriseError } from "../reprise-error.js";
import type { Writer } from "../writer.js";
import type { SourceFile } from "./add-source.js";
import { fingerprintOf } from "./fingerprint.js";
import { dropEmptySources, findSource } from "./source.js";
import { judgeUntraced } from "./untraced-rows.js";
import type { FileListing } from "./untraced-imports.js";

export interface Removal {
  outcome: Outcome;
  /** Whether the store had an import of the file to undo. */
  wasImported: boolean;
  /** Why untraced rows of its events stay, if any do. */
  untracedStay?: string;
}

/**
 * Undoes the import of a file: its events go, except those that another source holds. Users and tracks stay.
 * `listing` is how the list of imports would show the file; without it, no untraced row goes.
 */
export async function removeSource(
  writer: Writer,
  { kind, batch, extents = [] }: SourceFile,
  listing: FileListing | undefined,
  onProgress?: OnProgress,
): Promise<Removal> {
  const fingerprint = fingerprintOf(batch);
  await writer.lockUsers(batch.users.ids);
  const own = await findSource(writer, { kind, fingerprint });
  const { source: untraced, doubt } = await judgeUntraced(writer, kind, batch, listing);
  if (own === null && doubt !== undefined)
    throw new RepriseError("BAD_USER_INPUT", `nothing was removed, as ${doubt}`);

  const outcome = new Outcome();
  const sources = [own, untraced].filter((source) => source !== null);
  if (sources.length === 0) return { outcome, wasImported: false };
  const keys = await findBatchKeys(writer, batch, [sources]);
  await changeEntries(writer, { action: "remove", batch, selection: batch.all(), keys, onProgress }, outcome);
  if (own !== null) await removeSpansOf(writer, own, keys.users, outcome);
  if (untraced !== null) await removeSpans(writer, untraced, extents, outcome);
  await dropEmptySources(writer);
  return { outcome, wasImported: true, untracedStay: doubt };
}
