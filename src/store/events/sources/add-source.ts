import type { Writer } from "../../db/writer.js";
import { type Addition, stageBatch } from "../add-batch.js";
import type { OnProgress } from "../change-entries.js";
import { ADD_FILE } from "../edits.js";
import type { EventBatch } from "../event-batch.js";
import { addSpans, type Span } from "../overlap/spans.js";
import { fingerprintOf } from "./fingerprint.js";
import type { SourceKind } from "./source.js";

/** What one file holds. */
export interface SourceFile {
  kind: SourceKind;
  batch: EventBatch;
  /** The time that it covers, if it is an extended history. */
  spans?: readonly Span[];
  /** From the first row to the last of each table in an extended history. Reprise 0.1.0 stored these as its spans. */
  extents?: readonly Span[];
}

/** Notes that this file holds each of its events, and stores those that are new, in the two steps of `stageBatch`. */
export async function stageSource(
  writer: Writer,
  { kind, batch, spans = [] }: SourceFile,
  onProgress?: OnProgress,
): Promise<() => Promise<Addition>> {
  const origin = { kind, fingerprint: fingerprintOf(batch) };
  const finish = await stageBatch(writer, batch, { origins: [origin], edit: ADD_FILE, spans, onProgress });
  return async () => {
    const addition = await finish();
    const traced = spans.map((span) => ({ ...span, origin }));
    if (traced.length > 0) await addSpans(writer, traced, addition.counts);
    return addition;
  };
}
