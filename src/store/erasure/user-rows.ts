import { startOfWeek, WEEK } from "../calendar.js";
import { noteLostVisitor } from "../concerts/lost-visitor.js";
import { reconsiderUsers } from "../events/change-entries.js";
import { readUserEntries } from "../events/read-events.js";
import { RollupUpdate } from "../rollups/rollup-update.js";
import { SourceTally } from "../sources/source-tally.js";
import { dropEmptySources } from "../sources/source.js";
import { userTables } from "../user-tables.js";
import { describeByDatedRows } from "../users/save-users.js";
import type { Writer } from "../writer.js";

/** Citus takes only immutable functions of columns in a DELETE, which the epoch of a timestamptz is not. */
const milliseconds = (time: string): string => `1000 * extract(epoch from ${time} - timestamptz 'epoch')`;

/** For each table of dated rows, SQL for the time that `admit.ts` judges a row by, in milliseconds since 1970. */
const TIME_IN = new Map([
  ["events", milliseconds("at")],
  ["assignments", milliseconds("nullif(assigned_at, 'infinity')")],
  ["surveys", `${startOfWeek(0)} + ${WEEK}::bigint * week`],
  ["set_aside_events", milliseconds("at")],
  ["spotify_spans", milliseconds("first_end")],
  ["user_history", milliseconds("nullif(since, '-infinity')")],
]);

/** The time of the user's latest dated row, or -Infinity. */
export async function latestTimeOf(writer: Writer, user: number): Promise<number> {
  let latest = -Infinity;
  for (const [table, time] of TIME_IN) {
    const { last } = await writer.row<{ last: number | null }>(
      `select max(${time})::float8 as last from ${table} where user_key = $1`,
      [user],
    );
    latest = Math.max(latest, last ?? -Infinity);
  }
  return latest;
}

/**
 * Deletes a user's undated rows and those dated up to `until`, and the user too unless later rows remain.
 * Returns whether any events do.
 */
export async function deleteUserRows(writer: Writer, user: number, until: number): Promise<boolean> {
  const stays = (await latestTimeOf(writer, user)) > until;
  const stored = await readUserEntries(writer, [user]);
  const pairs = stored.map((pair) => ({ pair, events: pair.events() }));
  const events = pairs.flatMap(({ events }) => events);
  for (const event of events) if (event.at <= until) writer.tally.count(event, -1);
  writer.activeDays.count(events, -1);

  await noteLostVisitor(writer, user);
  const sources = new SourceTally();
  await sources.countUser(writer, user, -1);
  if (stays) await keepLaterPartOfSpans(writer, user, until);
  for (const table of await userTables(writer)) {
    const time = TIME_IN.get(table) ?? "null::numeric";
    await writer.run(`delete from ${table} where user_key = $1 and (${time} > $2) is not true`, [
      user,
      until,
    ]);
  }
  if (stays) await sources.countUser(writer, user, 1);
  await sources.save(writer);
  if (stays) await describeByDatedRows(writer, user);
  else await writer.run("delete from users where key = $1", [user]);

  const rollups = new RollupUpdate(0, writer.activeDays);
  for (const { pair, events } of pairs) {
    const later = events.filter(({ at }) => at > until);
    rollups.recompute(pair, [], later);
  }
  await rollups.finish(writer);
  await rollups.save(writer);
  // A later scrobble may have given way to a play that is now gone.
  if (stays) await reconsiderUsers(writer, [user]);
  await dropEmptySources(writer);
  writer.changes.noteEvents(user, -Infinity, Infinity, 0);
  writer.changes.assigned.add(user);
  writer.changes.erasure = true;
  writer.changes.catalog = true;
  writer.dropsEmptyContexts = true;
  return stored.some((pair) => pair.entries().some(({ at }) => at > until));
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
