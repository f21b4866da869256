import { createKeys, findKeys } from "../../catalog/keys.js";
import type { UserWriteReport } from "../../db/write-report.js";
import type { Writer } from "../../db/writer.js";
import { Erasures } from "../../erasure/erasures.js";
import type { ChangeCounts } from "../change-counts.js";
import { readEntriesOf } from "../read-rows.js";
import { SourceTally } from "../sources/source-tally.js";
import type { Origin } from "../sources/source.js";
import { storedVersions } from "../versions.js";
import type { Period } from "./coverage.js";
import { findLesserUsers } from "./lesser-users.js";
import { readOverlap } from "./overlap.js";

/** A stretch of one user's extended history: when its first and its last play ended. */
export interface Span extends Period {
  userId: string;
}

function columnsOf(spans: readonly Period[]): string[][] {
  return (["first", "last"] as const).map((end) => spans.map((span) => new Date(span[end]).toISOString()));
}

/** Stores the part of each span that lies after any erasure of its user. A span is no event, so it cannot start a new user. */
export async function addSpans(
  writer: Writer,
  given: readonly (Span & { origin: Origin })[],
  counts?: ChangeCounts,
): Promise<UserWriteReport> {
  const ids = given.map(({ userId }) => userId);
  await writer.holdOffErasure();
  const erasures = await Erasures.of(writer, ids);
  const spans = given
    .filter(({ userId, last }) => !erasures.leavesOut(userId, null) && !erasures.leavesOut(userId, last))
    .map((span) => ({ ...span, first: Math.max(span.first, erasures.until(span.userId) + 1) }));
  const admitted = spans.map(({ userId }) => userId);
  const users = await createKeys(writer, "users", admitted);
  const sources = new SourceTally();
  const origins = spans.map(({ origin }) => origin);
  const stored = await changeSpans(
    writer,
    { users, sign: 1, sources, counts },
    `insert into spotify_spans
     select * from unnest($1::integer[], $2::timestamptz[], $3::timestamptz[], $4::integer[]) on conflict do nothing`,
    [users, ...columnsOf(spans), await sources.keysOf(writer, origins)],
  );
  return { stored, duplicates: spans.length - stored, erased: given.length - spans.length };
}

/** Deletes all the spans that a source has for these users. Hold off erasure first. */
export async function removeSpansOf(
  writer: Writer,
  source: number,
  ids: readonly string[],
  counts: ChangeCounts,
): Promise<void> {
  const users = await findKeys(writer, "users", ids);
  await changeSpans(
    writer,
    { users, sign: -1, counts },
    "delete from spotify_spans where user_key = any($1) and source = $2",
    [users, source],
  );
}

/** Deletes just these spans of a source. Hold off erasure first. */
export async function removeSpans(
  writer: Writer,
  source: number,
  spans: readonly Span[],
  counts: ChangeCounts,
): Promise<void> {
  const ids = spans.map(({ userId }) => userId);
  const users = await findKeys(writer, "users", ids);
  await changeSpans(
    writer,
    { users, sign: -1, counts },
    `delete from spotify_spans where source = $4 and (user_key, first_end, last_end) in
       (select * from unnest($1::integer[], $2::timestamptz[], $3::timestamptz[]))`,
    [users, ...columnsOf(spans), source],
  );
}

interface SpanChange {
  /** The users whose spans may change. */
  users: readonly number[];
  /** Whether spans come (1) or go (-1). */
  sign: 1 | -1;
  sources?: SourceTally;
  /** Counts the account plays that give way or come back. */
  counts?: ChangeCounts;
}

/** Runs a statement that inserts or deletes spans, and returns their number. */
async function changeSpans(
  writer: Writer,
  { users, sign, sources = new SourceTally(), counts }: SpanChange,
  sql: string,
  parameters: unknown[],
): Promise<number> {
  const before = await readOverlap(writer, users);
  const spans = await writer.rows<{ user: number; source: number }>(
    `${sql} returning user_key as "user", source`,
    parameters,
  );
  for (const { source } of spans) sources.count(source, sign);
  await sources.save(writer);
  if (before.kinds.size === 0) return spans.length;

  const after = await readOverlap(writer, users);
  const owners = spans.map(({ user }) => user);
  for (const user of await findLesserUsers(writer, after, owners)) {
    writer.changes.noteEvents(user, -Infinity, Infinity, 0);
    if (!counts) continue;
    // The events that came with these spans were counted with them in place.
    const others = (await readEntriesOf(writer, user)).filter(
      ({ source }) => !sources.named.some(({ key }) => key === source),
    );
    counts.countCoverage(storedVersions(others), before, after);
  }
  return spans.length;
}
