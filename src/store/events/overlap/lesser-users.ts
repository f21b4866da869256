import type { Transaction } from "../../db/transaction.js";
import type { Writer } from "../../db/writer.js";
import { type Overlap, readOverlap } from "./overlap.js";

/*
 * A *lesser user* has an entry from a source that can give way. Whether that entry counts depends on their others, so
 * their events are read whole. The table `lesser_users` lists them, so that other users can be read in part.
 */

/** Those of these users who are lesser. */
export async function findLesserUsers(
  transaction: Transaction,
  { kinds }: Overlap,
  users: readonly number[],
): Promise<Set<number>> {
  if (kinds.size === 0) return new Set();
  const sql = "select user_key from lesser_users where user_key = any($1)";
  return new Set(await transaction.column<number>(sql, [users]));
}

/** Brings `lesser_users` up to date for these users, by the entries that they have now. Save their sources first. */
export async function relistLesserUsers(writer: Writer, users: readonly number[]): Promise<void> {
  if (users.length === 0) return;
  const { kinds } = await readOverlap(writer, []);
  await writer.run("delete from lesser_users where user_key = any($1)", [users]);
  if (kinds.size === 0) return;
  await writer.run(
    "insert into lesser_users select distinct user_key from events where user_key = any($1) and source = any($2)",
    [users, [...kinds.keys()]],
  );
}
