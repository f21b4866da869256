import type { Transaction } from "../db/transaction.js";

/** Whether there is any result to be seen: an outcome, or an event of a user since their assignment. */
export async function hasData(transaction: Transaction, experiment: number): Promise<boolean> {
  const sql = "select 1 from outcomes where experiment_key = $1 limit 1";
  return (await transaction.run(sql, [experiment])) > 0 || hasEvents(transaction, experiment);
}

/** Whether any user has an event since their assignment. */
export async function hasEvents(transaction: Transaction, experiment: number): Promise<boolean> {
  const sql = `select 1 from assignments join events using (user_key)
               where experiment_key = $1 and at >= assigned_at limit 1`;
  return (await transaction.run(sql, [experiment])) > 0;
}
