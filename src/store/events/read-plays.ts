import type { Transaction } from "../transaction.js";
import { compareEvents, PLAY, type StoredEvent } from "./event.js";
import type { Pair } from "./read-events.js";

/** A play has a row for each of its sources. `distinct on` follows the table's key, so a limit still ends the scan. */
const PLAYS = `
  select distinct on (user_key, at, context_key, ms_played, listened)
         user_key as "user", track_key as track, (extract(epoch from at) * 1000)::float8 as milliseconds,
         context_key as context, ms_played as "msPlayed", kind, listened
  from events where kind = ${PLAY} and track_key = $2`;
const TIME = "timestamptz 'epoch' + $3::float8 * interval '1 millisecond'";

/**
 * Each user with their first `size` plays of a track after a time, or a few more where times are equal. A
 * statement reads `size` plays in the order of the table's key, so short histories share one and a long one is
 * never read to its end. A limit for each user would take a lateral join, which Citus cannot run.
 */
export async function* readFirstPlays(
  transaction: Transaction,
  users: readonly number[],
  track: number,
  after: number,
  size: number,
): AsyncGenerator<[user: number, plays: StoredEvent[]]> {
  let waiting = size === 0 ? [] : users.toSorted((a, b) => a - b);
  while (waiting.length > 0) {
    const plays = await read(
      transaction,
      `${PLAYS} and user_key = any($1) and at > ${TIME} order by user_key, at fetch first $4 rows with ties`,
      [waiting, track, after, size],
    );
    const byUser = new Map(waiting.map((user): [number, StoredEvent[]] => [user, []]));
    for (const play of plays) byUser.get(play.user)?.push(play);
    // The limit may have cut the last user's plays short, and has left out all users after them.
    const lastUser = plays.length < size ? Infinity : plays[plays.length - 1].user;
    waiting = [];
    for (const [user, own] of byUser) {
      if (user < lastUser || own.length >= size) yield [user, own];
      else waiting.push(user);
    }
  }
}

/** A user's plays of a track at exactly this time. */
export function readPlaysAt(
  transaction: Transaction,
  { user, track }: Pair,
  at: number,
): Promise<StoredEvent[]> {
  return read(transaction, `${PLAYS} and user_key = $1 and at = ${TIME}`, [user, track, at]);
}

async function read(transaction: Transaction, sql: string, parameters: unknown[]): Promise<StoredEvent[]> {
  const rows = await transaction.rows<Omit<StoredEvent, "at"> & { milliseconds: number }>(sql, parameters);
  return rows.map(({ milliseconds, ...play }) => ({ ...play, at: milliseconds })).sort(compareEvents);
}
