import { Any } from "typeorm";
import type { Transaction } from "../db/transaction.js";
import { StoredConcert } from "./concert.js";

/** Marks the concerts that a user attended, before that user is erased. */
export async function noteLostVisitor(writer: Transaction, user: number): Promise<void> {
  const keys = await writer.column<number>("select concert_key from concert_visitors where user_key = $1", [
    user,
  ]);
  await writer.entities((manager) =>
    manager.update(StoredConcert, { key: Any(keys) }, { lostVisitor: true }),
  );
}

export function hasLostVisitor(reader: Transaction, key: number): Promise<boolean> {
  return reader.entities((manager) => manager.existsBy(StoredConcert, { key, lostVisitor: true }));
}
