import type { Transaction } from "../../db/transaction.js";
import type { Writer } from "../../db/writer.js";
import type { Overlap } from "./overlap.js";
import { readOverlap } from "./read-overlap.js";

/*
 * A *lesser user* has an entry from a source that can give way. Whether that entry counts depends on their others, so
 * their events are read whole. The table `lesser_users` lists them, which spares everyone else that.
 */

/** Those of these users who are lesser. */
export async function findLesserUsers(
  transaction: Transaction,
  { kinds }: Overlap,
  users: readonly number[],
): Promise<Set<number>> {
  if (kinds.size === 0) return new Set();
  const rows = await transaction.rows<{ user: number }>(
    `select user_key as "user" from lesser_users where user_key = any($1)`,
    [users],
  );
  return new Set(rows.map(({ user }) => user));
}

/** Lists these users or not, by the entries that they have now. Save their sources first. */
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
