import { RepriseError } from "../../../runtime/reprise-error.js";
import type { Writer } from "../../db/writer.js";
import { Erasures } from "../../erasure/erasures.js";
import { findBatchKeys } from "../batch-keys.js";
import { besideStored } from "../beside-stored.js";
import { ChangeCounts } from "../change-counts.js";
import { type OnProgress, EVENTS_A_CHUNK } from "../change-entries.js";
import { type Edit, PURGE, removeFrom } from "../edits.js";
import type { EventBatch } from "../event-batch.js";
import { removeSpans, removeSpansOf } from "../overlap/spans.js";
import { removeBatch } from "../remove-batch.js";
import type { SourceFile } from "./add-source.js";
import { fingerprintOf } from "./fingerprint.js";
import { type FileListing, wasRemoved } from "./past-imports.js";
import { findSource, findUntraced, type SourceKind } from "./source.js";
import { readUntracedImport } from "./untraced-imports.js";

export interface Removal {
  counts: ChangeCounts;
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
    return { counts: new ChangeCounts(), isUnknown: !(await isGone(writer, file, listing)) };
  const edit = removeFrom([own, untraced].filter((source) => source !== null));
  const counts = await takeOut(writer, edit, file, { own, untraced }, onProgress);
  return { counts, untracedStay: doubt };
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
  return { counts: await takeOut(writer, PURGE, file, sources, onProgress) };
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
  const counts = await removeBatch(writer, batch, edit, onProgress);
  if (own !== null) await removeSpansOf(writer, own, batch.users.ids, counts);
  if (untraced !== null) await removeSpans(writer, untraced, extents, counts);
  return counts;
}

interface Judgement {
  /** The untraced source, if the removal may take the file's events out of it. */
  source: number | null;
  /** Why it may not, if that source holds any of them. */
  doubt?: string;
}

/** Counts of a file's distinct events. */
interface Census {
  all: number;
  /** Those that the untraced source holds. */
  held: number;
  /** Those that it lacks, though their user is in the store and was not erased since. */
  missing: number;
}

/** Whether the untraced rows of a file's events are that file's alone. Hold off erasure first. */
async function judgeUntraced(
  writer: Writer,
  kind: SourceKind,
  batch: EventBatch,
  listing: FileListing,
): Promise<Judgement> {
  const source = await findUntraced(writer, kind);
  if (source === null) return { source };
  const { all, held, missing } = await takeCensus(writer, batch, source);
  if (held === 0) return { source: null };

  const past = await readUntracedImport(writer, listing);
  if (past?.wasRemoved) return { source: null };
  const doubting = (cause: string): Judgement => ({
    source: null,
    doubt: `${held} of its events were stored by Reprise 0.1.0, which did not note where each came from, and ${cause}`,
  });
  if (!past)
    return doubting(
      "`reprise imports` lists no single import of that time with this name, options and number of rows",
    );
  if (past.added < all)
    return doubting("some of them may have been in the store before this file was imported");
  if (past.added > all || missing > 0)
    return doubting("the file is not read as the listed one of its name was");
  if (past.overlappedBy !== null)
    return doubting(`${past.overlappedBy}, which came later, may have some of them too`);
  return { source };
}

async function takeCensus(writer: Writer, batch: EventBatch, source: number): Promise<Census> {
  const keys = await findBatchKeys(writer, batch);
  const erasures = await Erasures.of(writer, batch.users.ids);
  const erasedUntil = new Map(keys.users.map((key, at) => [key, erasures.until(batch.users.ids[at])]));

  const census: Census = { all: 0, held: 0, missing: 0 };
  for (const chunk of batch.chunks(keys, EVENTS_A_CHUNK)) {
    for (const matches of await besideStored(writer, chunk, () => "slice")) {
      for (const { stored, given } of matches.filter((match) => match.given.length > 0)) {
        const [{ user, at }] = given;
        census.all++;
        if (stored.some((entry) => entry.source === source)) census.held++;
        else if (user > 0 && at > (erasedUntil.get(user) ?? Infinity)) census.missing++;
      }
    }
  }
  return census;
}
