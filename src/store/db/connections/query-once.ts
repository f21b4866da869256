import type pg from "pg";
import { explainFailure } from "../explain-failure.js";
import { setSearchPath } from "../schema.js";
import type { Connection } from "../transaction.js";

/**
 * The first row of one quick read, in one round trip: PostgreSQL runs the statements of one message as one
 * transaction. Such a message takes no parameters. Every request pays for this, so it sets only what a read of
 * integers, booleans, text and JSON needs; dates, floats and bytes need a `Reader`.
 */
export async function queryOnce<Row>(connection: Connection, sql: string, limitMs: number): Promise<Row> {
  const message = `
    set transaction isolation level read committed, read only;
    ${setSearchPath()};
    set local statement_timeout = ${limitMs};
    set local lock_timeout = 0;
    ${sql}`;
  try {
    const results: unknown = await connection.watch(() => connection.client.query(message), limitMs);
    return (results as pg.QueryResult[]).at(-1)?.rows[0] as Row;
  } catch (error) {
    throw explainFailure(error);
  }
}
