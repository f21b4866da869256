import { admitEvents } from "../erasure/admit.js";
import { createBatchKeys } from "../events/batch-keys.js";
import { changeEntries, type OnProgress } from "../events/change-entries.js";
import type { EventBatch } from "../events/event-batch.js";
import { LIVE } from "../events/event.js";
import { Outcome } from "../events/outcome.js";
import { findKeys } from "../keys.js";
import { addSpans, type Span } from "../overlap/spans.js";
import type { UserWriteReport } from "../rows.js";
import type { Writer } from "../writer.js";
import type { Addition } from "./add-source.js";
import { SourceTally } from "./source-tally.js";
import { createSource, dropEmptySources, type SourceId, UNTRACED } from "./source.js";

// An export's rows go back under the sources that they had, so that those can still be undone.

/** A file, or the live writes. */
export type Origin = SourceId | "live";

/** A function that gives each origin's key, and asks the store once for each. */
function keyMaker(writer: Writer): (origin: Origin) => Promise<number> {
  const keys = new Map<string, number>();
  return async (origin) => {
    if (origin === "live") return LIVE;
    const name = `${origin.kind}:${origin.fingerprint}`;
    const key = keys.get(name) ?? (await createSource(writer, origin));
    keys.set(name, key);
    return key;
  };
}

/** Each event of the batch was added with its position in `origins`. */
export async function restoreEntries(
  writer: Writer,
  batch: EventBatch,
  origins: readonly Origin[][],
  onProgress?: OnProgress,
): Promise<Addition> {
  const { admitted: selection } = await admitEvents(writer, batch);
  const keyOf = keyMaker(writer);
  const sources = origins.map((): number[] => []);
  for (const [at, some] of origins.entries())
    for (const origin of some) sources[at].push(await keyOf(origin));
  const keys = await createBatchKeys(writer, batch, selection, sources);
  const outcome = new Outcome();
  await changeEntries(writer, { action: "add", batch, selection, keys, onProgress }, outcome);
  await dropEmptySources(writer);
  return { outcome, erased: batch.size - selection.size };
}

export async function restoreSpans(
  writer: Writer,
  given: readonly (Span & { origin: Origin })[],
): Promise<UserWriteReport> {
  await writer.lockUsers(given.map(({ userId }) => userId));
  const keyOf = keyMaker(writer);
  const spans: (Span & { source: number })[] = [];
  for (const span of given) spans.push({ ...span, source: await keyOf(span.origin) });
  const report = await addSpans(writer, spans, new Outcome());
  await dropEmptySources(writer);
  return report;
}

/**
 * The account plays of an export by Reprise 0.1.0. Its file of events repeats those that count, and those copies
 * go: they would pass for exact plays, and never give way.
 */
export async function restoreUntracedAccountPlays(writer: Writer, batch: EventBatch): Promise<Addition> {
  const untraced: SourceId = { kind: "account", fingerprint: UNTRACED };
  const addition = await restoreEntries(writer, batch, [[untraced]]);
  const sources = await writer.rows<{ key: number; kind: string; fingerprint: string }>("table sources");
  const account = sources.find(({ kind, fingerprint }) => kind === "account" && fingerprint === UNTRACED);
  if (!account) return addition;
  const copies = await writer.rows<{ source: number }>(
    `delete from events e using events a
     where (e.user_key, e.track_key, e.at, e.context_key, e.ms_played, e.kind, e.listened) =
       (a.user_key, a.track_key, a.at, a.context_key, a.ms_played, a.kind, a.listened)
       and a.user_key = any($1) and a.source = $2 and e.source = any($3)
     returning e.source`,
    [
      await findKeys(writer, "users", batch.users.ids),
      account.key,
      sources.filter(({ kind }) => kind === "exact").map(({ key }) => key),
    ],
  );
  const tally = new SourceTally();
  for (const { source } of copies) tally.count(source, -1);
  await tally.save(writer);
  await dropEmptySources(writer);
  return addition;
}
