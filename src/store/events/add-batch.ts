import { createKeys } from "../catalog/keys.js";
import { ImportWriter } from "../db/importing/import-writer.js";
import { Reservations } from "../db/importing/reservations.js";
import type { Writer } from "../db/writer.js";
import { Erasures } from "../erasure/erasures.js";
import { batchKeys } from "./batch-keys.js";
import { ChangeCounts } from "./change-counts.js";
import { changeEntries, type OnProgress } from "./change-entries.js";
import { ADD_LIVE, type Edit } from "./edits.js";
import type { EventBatch } from "./event-batch.js";
import { cover } from "./overlap/coverage.js";
import { findLesserUsers, relistLesserUsers } from "./overlap/lesser-users.js";
import { NO_OVERLAP, readOverlap } from "./overlap/overlap.js";
import type { Span } from "./overlap/spans.js";
import { SourceTally, type NamedSource } from "./sources/source-tally.js";
import type { Origin } from "./sources/source.js";

interface Adding {
  /** Each event was added to the batch with a position in this list. */
  origins: readonly Origin[];
  edit: Edit;
  /** The spans that the caller stores next. Events are counted as if these were stored already. */
  spans?: readonly Span[];
  onProgress?: OnProgress;
}

export interface Addition {
  counts: ChangeCounts;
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

/** `addBatch` in two steps. It inserts the entries, and returns the second step, which ends an import's staging. */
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
    // The overlap is needed only to report which plays gave way, and a live write does not report that.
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
    const counts = new ChangeCounts();
    await changeEntries(writer, batch, keys, { edit, overlap, lesserUsers, counts, sources }, onProgress);

    return async () => {
      await reservations?.takeUp(() => erasures.areCurrent(writer, given.users.ids));
      await erasures.noteLaterEvents(writer, batch.users.ids);
      await sources.save(writer);
      await relistLesserUsers(writer, [...lesserUsers]);
      return { counts, erased: given.size - batch.size, tracks: batch.tracks.ids };
    };
  } finally {
    if (batch !== given) batch.close();
  }
}

/** What staged entries refer to that is not in the store's tables yet. The batches of one import share it. */
interface Staging {
  /** Only while an import is staging. Any other write creates its ids at once. */
  reservations?: Reservations;
  sources: NamedSource[];
  spans: Span[];
  lesserUsers: Set<number>;
}

const ofImports = new WeakMap<Writer, Staging>();

async function stagingOf(writer: Writer): Promise<Staging> {
  const empty: Staging = { sources: [], spans: [], lesserUsers: new Set() };
  if (!(writer instanceof ImportWriter && writer.isStaging)) return empty;
  const staging = ofImports.get(writer) ?? { ...empty, reservations: await Reservations.begin(writer) };
  ofImports.set(writer, staging);
  return staging;
}
