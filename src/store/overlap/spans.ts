import { Erasures } from "../erasure/erasures.js";
import { reconsiderUsers } from "../events/change-entries.js";
import type { Outcome } from "../events/outcome.js";
import { createKeys, findKeys } from "../keys.js";
import type { UserWriteReport } from "../rows.js";
import { SourceTally } from "../sources/source-tally.js";
import type { Writer } from "../writer.js";
import type { Period } from "./coverage.js";

/** A stretch of one user's extended history: when its first and its last play ended. */
export interface Span extends Period {
  userId: string;
}

interface SpanRow {
  user: number;
  source: number;
}

const RETURNING = `returning user_key as "user", source`;

function columnsOf(spans: readonly Period[]): string[][] {
  return (["first", "last"] as const).map((end) => spans.map((span) => new Date(span[end]).toISOString()));
}

/** Stores the part of each span that lies after any erasure of its user. A span is no event, so it cannot start a new user. */
export async function addSpans(
  writer: Writer,
  given: readonly (Span & { source: number })[],
  outcome: Outcome,
): Promise<UserWriteReport> {
  const ids = given.map(({ userId }) => userId);
  await writer.lockUsers(ids);
  const erasures = await Erasures.of(writer, ids);
  const spans = given
    .filter(({ userId, last }) => !erasures.leavesOut(userId, null) && !erasures.leavesOut(userId, last))
    .map((span) => ({ ...span, first: Math.max(span.first, erasures.until(span.userId) + 1) }));
  const users = await createKeys(
    writer,
    "users",
    spans.map(({ userId }) => userId),
  );
  const added = await writer.rows<SpanRow>(
    `insert into spotify_spans
     select * from unnest($1::integer[], $2::timestamptz[], $3::timestamptz[], $4::integer[])
     on conflict do nothing ${RETURNING}`,
    [users, ...columnsOf(spans), spans.map(({ source }) => source)],
  );
  await followSpans(writer, added, 1, outcome);
  return {
    stored: added.length,
    duplicates: spans.length - added.length,
    erased: given.length - spans.length,
  };
}

/** Deletes all the spans that a source has for these users. Lock them first. */
export async function removeSpansOf(
  writer: Writer,
  source: number,
  users: readonly number[],
  outcome: Outcome,
): Promise<void> {
  const removed = await writer.rows<SpanRow>(
    `delete from spotify_spans where user_key = any($1) and source = $2 ${RETURNING}`,
    [users, source],
  );
  await followSpans(writer, removed, -1, outcome);
}

/** Deletes just these spans of a source. Lock their users first. */
export async function removeSpans(
  writer: Writer,
  source: number,
  spans: readonly Span[],
  outcome: Outcome,
): Promise<void> {
  const ids = spans.map(({ userId }) => userId);
  const removed = await writer.rows<SpanRow>(
    `delete from spotify_spans where source = $4 and (user_key, first_end, last_end) in
       (select * from unnest($1::integer[], $2::timestamptz[], $3::timestamptz[])) ${RETURNING}`,
    [await findKeys(writer, "users", ids), ...columnsOf(spans), source],
  );
  await followSpans(writer, removed, -1, outcome);
}

async function followSpans(writer: Writer, rows: SpanRow[], sign: 1 | -1, outcome: Outcome): Promise<void> {
  const tally = new SourceTally();
  for (const { source } of rows) tally.count(source, sign);
  await tally.save(writer);
  await reconsiderUsers(
    writer,
    rows.map(({ user }) => user),
    outcome,
  );
}
