import type { Transaction } from "../../db/transaction.js";
import { LIVE } from "../event.js";
import { findSource, type Origin, type SourceId } from "./source.js";

export type NamedSource = SourceId & { key: number };

/** What a write does to the sources and their numbers of rows. It touches none of them until it is saved. */
export class SourceTally {
  private readonly changes = new Map<number, number>();

  /** `named` gathers the sources whose keys were asked for, whether or not the store has them yet. */
  constructor(readonly named: NamedSource[] = []) {}

  /** The key that each origin has, or will have. Only imports add sources, and they take turns. */
  async keysOf(writer: Transaction, origins: readonly Origin[]): Promise<number[]> {
    const keys: number[] = [];
    for (const origin of origins) keys.push(origin === "live" ? LIVE : await this.keyOf(writer, origin));
    return keys;
  }

  /** Live writes are not counted, so they lock no source. */
  count(source: number, rows: number): void {
    if (source !== LIVE) this.changes.set(source, (this.changes.get(source) ?? 0) + rows);
  }

  /** Adds to the tally (`sign` 1), or takes from it (-1), all the rows that a user has now. */
  async countUser(transaction: Transaction, user: number, sign: 1 | -1): Promise<void> {
    for (const table of ["events", "spotify_spans"]) {
      const counts = await transaction.rows<{ source: number; rows: number }>(
        `select source, count(*)::integer as rows from ${table} where user_key = $1 group by source`,
        [user],
      );
      for (const { source, rows } of counts) this.count(source, sign * rows);
    }
  }

  /** A source is deleted with its last row, since a fingerprint alone would show that an erased user's file was here. */
  async save(writer: Transaction): Promise<void> {
    if (this.changes.size === 0) return;
    await writer.run(
      `insert into sources (key, kind, fingerprint)
       select * from unnest($1::integer[], $2::text[], $3::text[]) on conflict (key) do nothing`,
      (["key", "kind", "fingerprint"] as const).map((field) => this.named.map((source) => source[field])),
    );
    await writer.run(
      `update sources set row_count = row_count + change
       from unnest($1::integer[], $2::bigint[]) as tally (source, change) where key = source`,
      [[...this.changes.keys()], [...this.changes.values()]],
    );
    await writer.run("delete from sources where row_count = 0");
  }

  private async keyOf(writer: Transaction, id: SourceId): Promise<number> {
    const known = this.named.find(
      ({ kind, fingerprint }) => kind === id.kind && fingerprint === id.fingerprint,
    );
    if (known) return known.key;
    const key =
      (await findSource(writer, id)) ??
      (await writer.row<{ key: number }>("select nextval('sources_key_seq') as key")).key;
    this.named.push({ ...id, key });
    return key;
  }
}
