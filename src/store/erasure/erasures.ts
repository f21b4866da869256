import { inSlices } from "../../runtime/collections/in-slices.js";
import type { Transaction } from "../db/transaction.js";
import { idHash } from "./id-hash.js";

const IDS_AT_ONCE = 100_000;

interface Erasure {
  /** Milliseconds since 1970. */
  until: number;
  /** Whether a later event has started a new user of the same id. */
  hasReturned: boolean;
}

/** The erasures of some users, and the rule for which of their rows are left out. */
export class Erasures {
  private constructor(private readonly byId: Map<string, Erasure>) {}

  /** The latest erasure of each of these ids that has one. A writer holds off erasure first, so that none can follow. */
  static async of(transaction: Transaction, ids: readonly string[]): Promise<Erasures> {
    const byId = new Map<string, Erasure>();
    // The secrets go back as a parameter, since the planner takes a table that is too small to analyze for a large one.
    const secrets = await transaction.rows<{ secret: Buffer }>("select secret from erasure_secrets");
    if (secrets.length === 0) return new Erasures(byId);
    for (const some of inSlices(ids, IDS_AT_ONCE)) {
      const rows = await transaction.rows<{ id: string; until: Date; hasReturned: boolean }>(
        `select distinct on (id) id, erased_until as until, has_returned as "hasReturned"
         from unnest($1::text[]) as id, unnest($2::bytea[]) as erasure_secrets (secret), erasures
         where id_hash = ${idHash("id")}
         order by id, erased_until desc, has_returned`,
        [some, secrets.map(({ secret }) => secret)],
      );
      for (const { id, until, hasReturned } of rows) byId.set(id, { until: until.getTime(), hasReturned });
    }
    return new Erasures(byId);
  }

  get isEmpty(): boolean {
    return this.byId.size === 0;
  }

  has(userId: string): boolean {
    return this.byId.has(userId);
  }

  /** The time up to which the user is erased, inclusive; -Infinity if they never were. */
  until(userId: string): number {
    return this.byId.get(userId)?.until ?? -Infinity;
  }

  /** Whether a row of this user is left out. `time` is null for an undated one. */
  leavesOut(userId: string, time: number | null): boolean {
    const erasure = this.byId.get(userId);
    return erasure !== undefined && (time === null ? !erasure.hasReturned : time <= erasure.until);
  }

  /** Whether none of these users, for whom it was read, has been erased since. */
  async areCurrent(transaction: Transaction, ids: readonly string[]): Promise<boolean> {
    const now = await Erasures.of(transaction, ids);
    return ids.every(
      (id) => now.until(id) === this.until(id) && now.leavesOut(id, null) === this.leavesOut(id, null),
    );
  }

  /** Notes that these users have an event after their erasure, which lets their undated rows in again. */
  async noteLaterEvents(writer: Transaction, ids: readonly string[]): Promise<void> {
    const returning = ids.filter((id) => this.leavesOut(id, null));
    if (returning.length === 0) return;
    await writer.run(
      `update erasures set has_returned = true
       where id_hash = any(array(select ${idHash("id")} from unnest($1::text[]) as id, erasure_secrets))`,
      [returning],
    );
    for (const id of returning) this.byId.set(id, { until: this.until(id), hasReturned: true });
  }
}
