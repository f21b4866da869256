import { groupBy } from "../../../runtime/collections/group-by.js";
import { inSlices } from "../../../runtime/collections/in-slices.js";
import { sumOf } from "../../../runtime/collections/sum-of.js";
import type { WriteReport } from "../../db/write-report.js";
import type { Writer } from "../../db/writer.js";
import { newKey } from "../keyed-tables.js";
import type { UserRow } from "../rows.js";
import type { User } from "../user.js";
import { readHistories, type HistoryChange, saveHistories } from "./history-table.js";
import { type Description, latestDescription, NO_HISTORY, revise, sameFields } from "./user-history.js";

const USERS_AT_ONCE = 10_000;

/** After so many new rows, the planner's statistics no longer fit a table. */
const MANY_ROWS = 20_000;

/** Adds rows to their users' histories, and keeps the latest values in the `users` table. It creates missing users. */
export async function saveUsers(writer: Writer, rows: readonly UserRow[]): Promise<WriteReport> {
  // In id order, so that writers lock rows in the same order.
  const byUser = [...groupBy(rows, ({ id }) => id)].sort(([a], [b]) => (a < b ? -1 : 1));
  let [stored, dated] = [0, 0];
  for (const some of inSlices(byUser, USERS_AT_ONCE)) {
    const given = new Map(some);
    const revised: RevisedUser[] = [];
    // The last step is for the users whom another writer created between the first two.
    for (const step of [reviseExisting, createMissing, reviseExisting]) {
      if (given.size === 0) break;
      for (const user of await step(writer, given)) {
        given.delete(user.id);
        revised.push(user);
      }
    }
    const changed = revised.filter((user) => user.stored > 0);
    dated += await saveHistories(writer, changed);
    stored += sumOf(changed, "stored");
  }
  writer.changes.users ||= stored > 0;
  if (stored >= MANY_ROWS) writer.grown.add("users");
  if (dated >= MANY_ROWS) writer.grown.add("user_history");
  return { stored, duplicates: rows.length - stored };
}

/** Sets a user's latest values to what their dated rows alone give, once an erasure has taken the others. */
export async function describeByDatedRows(writer: Writer, key: number): Promise<void> {
  const blank = { key, ...NO_HISTORY.undated };
  const historyOf = await readHistories(writer, [blank]);
  await setLatest(writer, [{ key, ...latestDescription(historyOf(blank)) }]);
}

interface RevisedUser extends HistoryChange {
  id: string;
  /** How many of their rows changed the store. */
  stored: number;
}

async function createMissing(writer: Writer, given: Map<string, UserRow[]>): Promise<RevisedUser[]> {
  const drafts = [...given].map(([id, rows]) => ({ id, ...revise(NO_HISTORY, rows) }));
  await writer.holdOffReservations();
  const created = await writer.rows<{ id: string; key: number }>(
    `insert into users (key, id, age, attributes)
     select ${newKey("users", "given.id")}, * from jsonb_to_recordset($1) as given (id text, age integer, attributes jsonb)
     on conflict (id) do nothing returning id, key`,
    [JSON.stringify(drafts.map(({ id, after }) => ({ id, ...latestDescription(after) })))],
  );
  const keys = new Map(created.map(({ id, key }) => [id, key]));
  return drafts.flatMap(({ id, after, stored }) => {
    const key = keys.get(id);
    // A row with nothing but an id still counts as stored, since it created its user.
    return key === undefined ? [] : { key, id, before: NO_HISTORY, after, stored: Math.max(stored, 1) };
  });
}

/** The lock on a user's row keeps other writers from their history too. It does not hold up their events. */
async function reviseExisting(writer: Writer, given: Map<string, UserRow[]>): Promise<RevisedUser[]> {
  const users = await writer.rows<User>(
    "select key, id, age, attributes from users where id = any($1) order by id for no key update",
    [[...given.keys()]],
  );
  const historyOf = await readHistories(writer, users);
  const revised: RevisedUser[] = [];
  const changed: (Description & { key: number })[] = [];
  for (const user of users) {
    const { key, id, age, attributes } = user;
    const before = historyOf(user);
    const { after, stored } = revise(before, given.get(id) ?? []);
    revised.push({ key, id, before, after, stored });
    const latest = latestDescription(after);
    if (!sameFields(latest, { age, attributes })) changed.push({ key, ...latest });
  }
  await setLatest(writer, changed);
  return revised;
}

async function setLatest(writer: Writer, users: (Description & { key: number })[]): Promise<void> {
  if (users.length === 0) return;
  await writer.run(
    `update users set age = given.age, attributes = given.attributes
     from jsonb_to_recordset($1) as given (key integer, age integer, attributes jsonb)
     where users.key = given.key`,
    [JSON.stringify(users)],
  );
}
