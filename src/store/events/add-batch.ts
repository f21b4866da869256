import { createKeys } from "../catalog/keys.js";
import type { Writer } from "../db/writer.js";
import { Erasures } from "../erasure/erasures.js";
import { batchKeys } from "./batch-keys.js";
import { ChangeCounts } from "./change-counts.js";
import { changeEntries, type OnProgress } from "./change-entries.js";
import { ADD_LIVE, type Edit } from "./edits.js";
import type { EventBatch } from "./event-batch.js";
import { cover } from "./overlap/coverage.js";
import { findLesserUsers, relistLesserUsers } from "./overlap/lesser-users.js";
import { NO_OVERLAP } from "./overlap/overlap.js";
import { readOverlap } from "./overlap/read-overlap.js";
import type { Span } from "./overlap/spans.js";
import { SourceTally } from "./sources/source-tally.js";
import type { Origin } from "./sources/source.js";
import { stagingOf } from "./staging.js";

export interface Adding {
  /** Each event was added to the batch with a position in this list. */
  origins: readonly Origin[];
  edit: Edit;
  /** Those that are stored next. Events are counted as if they were there already. */
  spans?: readonly Span[];
  onProgress?: OnProgress;
}

export interface Addition {
  outcome: ChangeCounts;
  /** Rows left out because their user was erased. */
  erased: number;
  /** The ids of the tracks of the other rows. */
  tracks: readonly string[];
}

/**
 * Stores the events that no erasure leaves out, and creates the ids that they name. An erased id that has one among
 * them is a new user from here on.
 */
export async function addBatch(writer: Writer, given: EventBatch, adding: Adding): Promise<Addition> {
  const finish = await stageBatch(writer, given, adding);
  return finish();
}

/** The same in two steps. This one inserts the entries, and gives the other, which ends an import's staging. */
export async function stageBatch(
  writer: Writer,
  given: EventBatch,
  { origins, edit, spans = [], onProgress }: Adding,
): Promise<() => Promise<Addition>> {
  const staging = await stagingOf(writer);
  const { reservations, lesserUsers } = staging;
  if (!reservations) await writer.holdOffErasure();
  const erasures = await Erasures.of(writer, given.users.ids);
  const batch = given.after((id) => erasures.until(id));
  try {
    const sources = new SourceTally(staging.sources);
    const keys = await batchKeys(writer, batch, await sources.keysOf(writer, origins), (table, ids, found) =>
      reservations ? reservations.keysOf(table, ids, found) : createKeys(writer, table, ids, found),
    );
    // Only a file's report tells what gave way.
    const overlap = edit === ADD_LIVE ? NO_OVERLAP : await readOverlap(writer, keys.users, sources.named);
    staging.spans = staging.spans.concat(spans);
    for (const span of staging.spans) {
      const user = batch.users.find(span.userId);
      if (user !== undefined) cover(overlap.coverage, keys.users[user], span);
    }
    for (const user of await findLesserUsers(writer, overlap, keys.users)) lesserUsers.add(user);
    const isLesser = keys.sources.map((source) => overlap.kinds.has(source));
    if (isLesser.includes(true))
      batch.forEach((user, { source }) => isLesser[source] && lesserUsers.add(keys.users[user]));
    const outcome = new ChangeCounts();
    await changeEntries(writer, batch, keys, { edit, overlap, lesserUsers, outcome, sources }, onProgress);

    return async () => {
      await reservations?.takeUp(() => erasures.areCurrent(writer, given.users.ids));
      await erasures.noteLaterEvents(writer, batch.users.ids);
      await sources.save(writer);
      await relistLesserUsers(writer, [...lesserUsers]);
      return { outcome, erased: given.size - batch.size, tracks: batch.tracks.ids };
    };
  } finally {
    if (batch !== given) batch.close();
  }
}
