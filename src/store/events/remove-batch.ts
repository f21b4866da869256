import type { Writer } from "../db/writer.js";
import { findBatchKeys } from "./batch-keys.js";
import { ChangeCounts } from "./change-counts.js";
import { changeEntries, type OnProgress } from "./change-entries.js";
import type { Edit } from "./edits.js";
import type { EventBatch } from "./event-batch.js";
import { LooseKeys } from "./loose-keys.js";
import { findLesserUsers, relistLesserUsers } from "./overlap/lesser-users.js";
import { readOverlap } from "./overlap/overlap.js";
import { SourceTally } from "./sources/source-tally.js";

/** Removes entries of a batch's events, with the contexts, names and values that only they had. Users and tracks stay. */
export async function removeBatch(
  writer: Writer,
  batch: EventBatch,
  edit: Edit,
  onProgress?: OnProgress,
): Promise<ChangeCounts> {
  await writer.holdOffErasure();
  const keys = await findBatchKeys(writer, batch);
  const overlap = await readOverlap(writer, keys.users);
  const lesserUsers = await findLesserUsers(writer, overlap, keys.users);
  const [counts, sources, looseKeys] = [new ChangeCounts(), new SourceTally(), new LooseKeys()];
  const change = { edit, overlap, lesserUsers, counts, sources, looseKeys };
  await changeEntries(writer, batch, keys, change, onProgress);
  await sources.save(writer);
  await relistLesserUsers(writer, [...lesserUsers]);
  await looseKeys.deleteUnused(writer);
  return counts;
}
