import { admitRows } from "./erasure/admit.js";
import { Erasures } from "./erasure/erasures.js";
import { EventBatch } from "./events/event-batch.js";
import type { Pair } from "./events/read-events.js";
import { addEvents, removeEvents } from "./events/write-events.js";
import { createKeys, findKeys } from "./keys.js";
import { listRemovedTracks } from "./listed-tracks.js";
import type { EventRow } from "./rows.js";
import type { Writer } from "./writer.js";

/*
 * Spotify's account data and its extended history hold the same plays, but the first gives times only to the
 * minute, so they cannot be matched row by row. Within the time that a user's extended history covers, account
 * plays are kept aside and are not events. That holds whichever comes first, and when either is removed.
 */

/** When the first and the last play of one user in one file ended, in milliseconds since 1970. */
export interface Span {
  userId: string;
  first: number;
  last: number;
}

export interface AccountPlay {
  userId: string;
  trackId: string;
  endedAt: number;
  msPlayed: number;
}

export type Change = "add" | "remove";

const isoTime = (time: number): string => new Date(time).toISOString();

/** The key of each row's user. Lock them first. */
function userKeys(writer: Writer, rows: readonly { userId: string }[], change: Change): Promise<number[]> {
  const ids = rows.map(({ userId }) => userId);
  return (change === "add" ? createKeys : findKeys)(writer, "users", ids);
}

/** A test of whether a play lies within its user's extended history as that is now. */
async function coverage(writer: Writer, users: number[]): Promise<(play: AccountPlay) => boolean> {
  const rows = await writer.rows<{ id: string; first: Date; last: Date }>(
    `select id, date_trunc('minute', min(first_end)) as first, max(last_end) as last
     from spotify_spans join users on key = user_key where user_key = any($1) group by id`,
    [[...new Set(users)]],
  );
  const spans = new Map(rows.map((span) => [span.id, span]));
  return ({ userId, endedAt }) => {
    const span = spans.get(userId);
    return span !== undefined && endedAt >= span.first.getTime() && endedAt <= span.last.getTime();
  };
}

export function accountEvent({ userId, trackId, endedAt, msPlayed }: AccountPlay): EventRow {
  return {
    userId,
    trackId,
    timestamp: endedAt - msPlayed,
    kind: "PLAY",
    msPlayed,
    listened: null,
    context: null,
  };
}

async function changeEvents(writer: Writer, plays: AccountPlay[], change: Change): Promise<number> {
  if (plays.length === 0) return 0;
  const batch = EventBatch.of(plays.map(accountEvent));
  try {
    return change === "add" ? (await addEvents(writer, batch)).stored : await removeEvents(writer, batch);
  } finally {
    batch.close();
  }
}

/**
 * Adds or removes account plays. Returns those that are not erased, how many of them changed, how many events
 * did, and how many gave way.
 */
export async function changeAccountPlays<Play extends AccountPlay>(
  writer: Writer,
  all: Play[],
  change: Change,
): Promise<{ plays: readonly Play[]; changed: number; events: number; covered: number }> {
  const { rows: plays } = await admitRows(
    writer,
    all,
    ({ userId }) => userId,
    (play) => accountEvent(play).timestamp,
  );
  const users = await userKeys(writer, plays, change);
  const tracks = await (change === "add" ? createKeys : findKeys)(
    writer,
    "tracks",
    plays.map(({ trackId }) => trackId),
  );
  const given = "select * from unnest($1::integer[], $2::integer[], $3::timestamptz[], $4::integer[])";
  const returning = `returning user_key as "user", track_key as track`;
  const changed = await writer.rows<Pair>(
    change === "add"
      ? `insert into spotify_account_plays ${given} on conflict do nothing ${returning}`
      : `delete from spotify_account_plays where (user_key, track_key, ended_at, ms_played) in (${given}) ${returning}`,
    [users, tracks, plays.map(({ endedAt }) => isoTime(endedAt)), plays.map(({ msPlayed }) => msPlayed)],
  );
  if (change === "remove") await listRemovedTracks(writer, changed);
  const isCovered = await coverage(writer, users);
  const counted = plays.filter((play) => !isCovered(play));
  return {
    plays,
    changed: changed.length,
    events: await changeEvents(writer, counted, change),
    covered: plays.length - counted.length,
  };
}

/** What lies after any erasure of each span's user. A span is no event, so it cannot start a new user. */
async function admitSpans(writer: Writer, spans: Span[]): Promise<Span[]> {
  const ids = spans.map(({ userId }) => userId);
  await writer.lockUsers(ids);
  const erasures = await Erasures.of(writer, ids);
  return spans
    .filter(({ userId, last }) => !erasures.leavesOut(userId, null) && !erasures.leavesOut(userId, last))
    .map((span) => ({ ...span, first: Math.max(span.first, erasures.until(span.userId) + 1) }));
}

/**
 * Adds or removes spans of an extended history: before adding its events, and after removing them, since
 * one of them may equal an account play. Returns how many spans changed, how many are erased, and how many
 * account plays gave way or came back.
 */
export async function changeSpans(
  writer: Writer,
  all: Span[],
  change: Change,
): Promise<{ changed: number; erased: number; accountPlays: number }> {
  const spans = await admitSpans(writer, all);
  const users = await userKeys(writer, spans, change);
  const wasCovered = await coverage(writer, users);
  const given = "select * from unnest($1::integer[], $2::timestamptz[], $3::timestamptz[])";
  const { length: changed } = await writer.rows(
    change === "add"
      ? `insert into spotify_spans ${given} on conflict do nothing returning 1`
      : `delete from spotify_spans where (user_key, first_end, last_end) in (${given}) returning 1`,
    [users, spans.map(({ first }) => isoTime(first)), spans.map(({ last }) => isoTime(last))],
  );
  const isCovered = await coverage(writer, users);
  const plays = await writer.rows<AccountPlay>(
    `select u.id as "userId", t.id as "trackId", ms_played as "msPlayed",
            (extract(epoch from ended_at) * 1000)::float8 as "endedAt"
     from spotify_account_plays join users u on u.key = user_key join tracks t on t.key = track_key
     where user_key = any($1)`,
    [users],
  );
  const moved = plays.filter((play) => wasCovered(play) !== isCovered(play));
  return {
    changed,
    erased: all.length - spans.length,
    accountPlays: await changeEvents(writer, moved, change === "add" ? "remove" : "add"),
  };
}
