import type { Transaction } from "../../db/transaction.js";
import { upsertRows } from "../../db/upsert-rows.js";
import { type Description, type Fields, NO_HISTORY, sameFields, type UserHistory } from "./user-history.js";

/** A row of `user_history`. Its time is in milliseconds since 1970, and null for the undated row. */
type StoredRow = [since: number | null, fields: Fields];

/** The time of the undated row in the table. */
const UNDATED = "-infinity";

/** A user's history before and after a write. */
export interface HistoryChange {
  key: number;
  before: UserHistory;
  after: UserHistory;
}

/** SQL that narrows what is read of `user_history`. */
export interface HistoryQuery {
  where?: string;
  /** A condition on all of a user's rows. */
  having?: string;
  /** Read in place of each row's `fields`. */
  fields?: string;
}

/** By user key. It holds only users who have dated rows. */
export async function queryHistories(
  transaction: Transaction,
  { where = "true", having = "true", fields = "fields" }: HistoryQuery,
  parameters: unknown[],
): Promise<Map<number, UserHistory>> {
  const since = `(1000 * extract(epoch from nullif(since, '${UNDATED}')))::bigint`;
  const users = await transaction.rows<{ key: number; rows: StoredRow[] }>(
    `select user_key as key, json_agg(json_build_array(${since}, ${fields})) as rows
     from user_history where ${where} group by user_key having ${having}`,
    parameters,
  );
  return new Map(users.map(({ key, rows }) => [key, historyFrom(rows)]));
}

/** A function that gives the history of any of these users, as the `users` table has them. */
export async function readHistories(
  transaction: Transaction,
  users: readonly { key: number }[],
): Promise<(user: Description & { key: number }) => UserHistory> {
  const keys = users.map(({ key }) => key);
  const histories = await queryHistories(transaction, { where: "user_key = any($1)" }, [keys]);
  return ({ key, age, attributes }) => histories.get(key) ?? { ...NO_HISTORY, undated: { age, attributes } };
}

/** Writes the rows in which each history differs from what it was. Lock the users before reading their histories. */
export async function saveHistories(writer: Transaction, changes: readonly HistoryChange[]): Promise<number> {
  const changed: (string | number)[][] = [];
  const withoutUndated: number[] = [];
  for (const { key, before, after } of changes) {
    const [old, rows] = [rowsOf(before), rowsOf(after)];
    for (const [since, fields] of rows) {
      if (sameFields(old.get(since), fields)) continue;
      changed.push([key, since === null ? UNDATED : new Date(since).toISOString(), JSON.stringify(fields)]);
    }
    if (old.has(null) && !rows.has(null)) withoutUndated.push(key);
  }
  if (withoutUndated.length > 0)
    await writer.run(`delete from user_history where user_key = any($1) and since = '${UNDATED}'`, [
      withoutUndated,
    ]);
  return upsertRows(
    writer,
    `insert into user_history select * from unnest($1::integer[], $2::timestamptz[], $3::jsonb[])
     on conflict (user_key, since) do update set fields = excluded.fields`,
    2,
    changed,
  );
}

function historyFrom(rows: StoredRow[]): UserHistory {
  const dated = new Map<number, Fields>();
  let { undated } = NO_HISTORY;
  for (const [since, fields] of rows) {
    if (since === null) undated = fields as Description;
    else dated.set(since, fields);
  }
  return { undated, dated };
}

/** The rows that `user_history` should hold. A user without dated rows has none, since the `users` table is enough. */
function rowsOf({ undated, dated }: UserHistory): Map<number | null, Fields> {
  const rows = new Map<number | null, Fields>(dated);
  if (dated.size > 0 && !sameFields(undated, NO_HISTORY.undated)) rows.set(null, undated);
  return rows;
}
