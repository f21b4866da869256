import { LIVE } from "../events/event.js";
import { ENTRY_TABLES } from "../events/read-events.js";
import type { Transaction } from "../transaction.js";

/** What a change does to the number of each source's rows. Live writes are not counted, so they lock no source. */
export class SourceTally {
  private readonly changes = new Map<number, number>();

  count(source: number, rows: number): void {
    if (source !== LIVE) this.changes.set(source, (this.changes.get(source) ?? 0) + rows);
  }

  /** Counts all the rows that a user has now in (1) or out (-1). */
  async countUser(transaction: Transaction, user: number, sign: 1 | -1): Promise<void> {
    for (const table of [...ENTRY_TABLES, "spotify_spans"]) {
      const counts = await transaction.rows<{ source: number; rows: number }>(
        `select source, count(*)::integer as rows from ${table} where user_key = $1 group by source`,
        [user],
      );
      for (const { source, rows } of counts) this.count(source, sign * rows);
    }
  }

  async save(writer: Transaction): Promise<void> {
    if (this.changes.size === 0) return;
    await writer.run(
      `update sources set row_count = row_count + change
       from unnest($1::integer[], $2::bigint[]) as tally (source, change) where key = source`,
      [[...this.changes.keys()], [...this.changes.values()]],
    );
  }
}
