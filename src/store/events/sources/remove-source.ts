import { RepriseError } from "../../../runtime/reprise-error.js";
import type { Writer } from "../../db/writer.js";
import { Erasures } from "../../erasure/erasures.js";
import { ChangeCounts } from "../change-counts.js";
import type { OnProgress } from "../change-entries.js";
import { type Edit, PURGE, removeFrom } from "../edits.js";
import { removeSpans, removeSpansOf } from "../overlap/spans.js";
import { removeBatch } from "../remove-batch.js";
import type { SourceFile } from "./add-source.js";
import { fingerprintOf } from "./fingerprint.js";
import { type FileListing, wasRemoved } from "./past-imports.js";
import { findSource, findUntraced } from "./source.js";
import { judgeUntraced } from "./untraced-rows.js";

export interface Removal {
  outcome: ChangeCounts;
  /** Why untraced rows of its events stay, if any do. */
  untracedStay?: string;
  /** Whether the store has no import of the file, and nothing explains that. The options may be wrong. */
  isUnknown?: boolean;
}

/** The refusal of a removal. */
export function nothingRemoved(cause: string): RepriseError {
  return new RepriseError(
    "BAD_USER_INPUT",
    `nothing was removed, as ${cause}. With --force, its events go whatever brought them.`,
  );
}

/**
 * Undoes the import of a file: its events go, except those that another source holds. Users and tracks stay.
 * `listing` is how the list of imports would show the file.
 */
export async function removeSource(
  writer: Writer,
  file: SourceFile,
  listing: FileListing,
  onProgress?: OnProgress,
): Promise<Removal> {
  const own = await ownSource(writer, file);
  const { source: untraced, doubt } = await judgeUntraced(writer, file.kind, file.batch, listing);
  if (own === null && doubt !== undefined) throw nothingRemoved(doubt);
  if (own === null && untraced === null)
    return { outcome: new ChangeCounts(), isUnknown: !(await isGone(writer, file, listing)) };
  const edit = removeFrom([own, untraced].filter((source) => source !== null));
  return {
    outcome: await takeOut(writer, edit, file, { own, untraced }, onProgress),
    untracedStay: doubt,
  };
}

/** Whether the file was removed before, or has no events but those of erased users. */
async function isGone(writer: Writer, { batch }: SourceFile, listing: FileListing): Promise<boolean> {
  const erasures = await Erasures.of(writer, batch.users.ids);
  let unerased = 0;
  batch.forEach((user, { at }) => (unerased += Number(!erasures.leavesOut(batch.users.ids[user], at))));
  return unerased === 0 || wasRemoved(writer, listing);
}

/** Takes a file's events out of every source, live writes included, whether or not it was ever imported. */
export async function purgeSource(
  writer: Writer,
  file: SourceFile,
  onProgress?: OnProgress,
): Promise<Removal> {
  const sources = { own: await ownSource(writer, file), untraced: await findUntraced(writer, file.kind) };
  return { outcome: await takeOut(writer, PURGE, file, sources, onProgress) };
}

/** The key of the file's source, if it has been imported. */
async function ownSource(writer: Writer, { kind, batch }: SourceFile): Promise<number | null> {
  const fingerprint = fingerprintOf(batch);
  await writer.holdOffErasure();
  return findSource(writer, { kind, fingerprint });
}

async function takeOut(
  writer: Writer,
  edit: Edit,
  { batch, extents = [] }: SourceFile,
  { own, untraced }: Record<"own" | "untraced", number | null>,
  onProgress?: OnProgress,
): Promise<ChangeCounts> {
  const outcome = await removeBatch(writer, batch, edit, onProgress);
  if (own !== null) await removeSpansOf(writer, own, batch.users.ids, outcome);
  if (untraced !== null) await removeSpans(writer, untraced, extents, outcome);
  return outcome;
}
