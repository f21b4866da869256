import { admitEvents } from "../erasure/admit.js";
import { createBatchKeys } from "../events/batch-keys.js";
import { changeEntries, type OnProgress } from "../events/change-entries.js";
import type { EventBatch } from "../events/event-batch.js";
import { Outcome } from "../events/outcome.js";
import { addSpans, type Span } from "../overlap/spans.js";
import type { Writer } from "../writer.js";
import { fingerprintOf } from "./fingerprint.js";
import { createSource, dropEmptySources, type SourceKind } from "./source.js";

/** What one file holds. */
export interface SourceFile {
  kind: SourceKind;
  batch: EventBatch;
  /** The time that it covers, if it is an extended history. */
  spans?: readonly Span[];
  /** From the first row to the last of each table in an extended history, which is what an untraced span holds. */
  extents?: readonly Span[];
}

export interface Addition {
  outcome: Outcome;
  /** Rows left out because their user was erased. */
  erased: number;
}

/** Notes that this file holds each of its events, and stores those that are new. */
export async function addSource(
  writer: Writer,
  { kind, batch, spans = [] }: SourceFile,
  onProgress?: OnProgress,
): Promise<Addition> {
  const fingerprint = fingerprintOf(batch);
  const { admitted: selection } = await admitEvents(writer, batch);
  const source = await createSource(writer, { kind, fingerprint });
  const outcome = new Outcome();
  // Spans go first, so that an account play that equals one of the file's gives way before that is counted.
  if (spans.length > 0)
    await addSpans(
      writer,
      spans.map((span) => ({ ...span, source })),
      outcome,
    );
  const keys = await createBatchKeys(writer, batch, selection, [[source]]);
  await changeEntries(writer, { action: "add", batch, selection, keys, onProgress }, outcome);
  await dropEmptySources(writer);
  return { outcome, erased: batch.size - selection.size };
}
