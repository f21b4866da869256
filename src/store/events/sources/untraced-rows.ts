import type { Writer } from "../../db/writer.js";
import { Erasures } from "../../erasure/erasures.js";
import { findBatchKeys } from "../batch-keys.js";
import { besideStored } from "../beside-stored.js";
import { EVENTS_A_CHUNK } from "../change-entries.js";
import type { EventBatch } from "../event-batch.js";
import type { FileListing } from "./past-imports.js";
import { findUntraced, type SourceKind } from "./source.js";
import { readUntracedImport } from "./untraced-imports.js";

export interface Judgement {
  /** The untraced source, if the removal may take the file's events out of it. */
  source: number | null;
  /** Why it may not, if that source holds any of them. */
  doubt?: string;
}

/** Of a file's distinct events. */
interface Census {
  all: number;
  /** Those that the untraced source holds. */
  held: number;
  /** Those that it lacks, though their user is in the store and was not erased since. */
  missing: number;
}

/** Whether the untraced rows of a file's events are that file's alone. Hold off erasure first. */
export async function judgeUntraced(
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
    for (const matches of await besideStored(writer, chunk, () => "period")) {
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
