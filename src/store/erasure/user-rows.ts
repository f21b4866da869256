import { startOfWeek, WEEK } from "../../runtime/calendar.js";
import { describeByDatedRows } from "../catalog/users/save-users.js";
import { User } from "../catalog/user.js";
import { noteLostVisitor } from "../concerts/lost-visitor.js";
import { userTables } from "../db/migrating/user-tables.js";
import type { Writer } from "../db/writer.js";
import { relistLesserUsers } from "../events/overlap/lesser-users.js";
import { SourceTally } from "../events/sources/source-tally.js";

/** Citus takes only immutable functions of columns in a DELETE, which the epoch of a timestamptz is not. */
const milliseconds = (time: string): string => `1000 * extract(epoch from ${time} - timestamptz 'epoch')`;

/** For each table of dated rows, SQL for the time that an erasure judges a row by, in milliseconds since 1970. */
const TIME_IN = new Map([
  ["events", milliseconds("at")],
  ["assignments", milliseconds("nullif(assigned_at, 'infinity')")],
  ["surveys", `${startOfWeek(0)} + ${WEEK}::bigint * week`],
  ["spotify_spans", milliseconds("first_end")],
  ["user_history", milliseconds("nullif(since, '-infinity')")],
]);

/** The time of the user's latest dated row, or -Infinity. */
export async function latestTimeOf(writer: Writer, user: number): Promise<number> {
  let latest = -Infinity;
  for (const [table, time] of TIME_IN) {
    const sql = `select max(${time})::float8 from ${table} where user_key = $1`;
    const [last] = await writer.column<number | null>(sql, [user]);
    latest = Math.max(latest, last ?? -Infinity);
  }
  return latest;
}

/** Deletes a user's undated rows and those dated up to `until`, and the user too unless later rows remain. */
export async function deleteUserRows(writer: Writer, user: number, until: number): Promise<void> {
  const stays = (await latestTimeOf(writer, user)) > until;
  await noteLostVisitor(writer, user);
  const sources = new SourceTally();
  await sources.countUser(writer, user, -1);
  if (stays) await keepLaterPartOfSpans(writer, user, until);
  for (const table of await userTables(writer)) {
    const time = TIME_IN.get(table) ?? "null::numeric";
    const isErased = `user_key = $1 and (${time} > $2) is not true`;
    await writer.run(`delete from ${table} where ${isErased}`, [user, until]);
  }
  if (stays) await sources.countUser(writer, user, 1);
  await sources.save(writer);
  if (stays) {
    await relistLesserUsers(writer, [user]);
    await describeByDatedRows(writer, user);
  } else await writer.entities((manager) => manager.delete(User, { key: user }));

  await forgetTraces(writer, user);
  writer.changes.noteEvents(user, -Infinity, Infinity, 0);
  writer.changes.assigned.add(user);
  writer.changes.catalog = true;
}

/** Deletes the cached page that holds the user's timeline, and blanks the times of their events in `changes`. */
async function forgetTraces(writer: Writer, user: number): Promise<void> {
  await writer.run("delete from pages where user_key <= $1 and last_user_key >= $1", [user]);
  await writer.run(
    `update changes
     set first_at[array_position(user_keys, $1)] = '-Infinity', last_at[array_position(user_keys, $1)] = 'Infinity'
     where $1::integer = any(user_keys)`,
    [user],
  );
}

async function keepLaterPartOfSpans(writer: Writer, user: number, until: number): Promise<void> {
  await writer.run(
    `insert into spotify_spans
     select user_key, $2::timestamptz, last_end, source from spotify_spans
     where user_key = $1 and first_end < $2 and last_end >= $2
     on conflict do nothing`,
    [user, new Date(until + 1).toISOString()],
  );
}
