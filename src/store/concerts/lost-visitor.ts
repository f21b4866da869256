import type { Transaction } from "../db/transaction.js";

/** Marks the concerts that a user attended, before that user is erased. */
export async function noteLostVisitor(writer: Transaction, user: number): Promise<void> {
  const visits = await writer.rows<{ key: number }>(
    "select concert_key as key from concert_visitors where user_key = $1",
    [user],
  );
  await writer.run("update concerts set lost_visitor = true where key = any($1)", [
    visits.map(({ key }) => key),
  ]);
}

export async function hasLostVisitor(reader: Transaction, concert: number): Promise<boolean> {
  return (await reader.run("select from concerts where key = $1 and lost_visitor", [concert])) > 0;
}
