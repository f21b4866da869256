import { inSlices } from "../../runtime/collections/in-slices.js";
import type { Transaction } from "../db/transaction.js";
import type { Writer } from "../db/writer.js";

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
    // The secrets are not joined: their table is too small to be analyzed, so the planner would take it for large.
    const secrets = await transaction.column<Buffer>("select secret from erasure_secrets");
    if (secrets.length === 0) return new Erasures(byId);
    for (const some of inSlices(ids, IDS_AT_ONCE)) {
      const rows = await transaction.rows<{ id: string; until: Date; hasReturned: boolean }>(
        `select distinct on (id) id, erased_until as until, has_returned as "hasReturned"
         from unnest($1::text[]) as id, unnest($2::bytea[]) as erasure_secrets (secret), erasures
         where id_hash = ${idHash("id")}
         order by id, erased_until desc, has_returned`,
        [some, secrets],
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

  /** Whether the erasures of these users are still as they were when this object read them. */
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

/** SQL for the keyed hash of a user's id, in a query that has a row of `erasure_secrets`. */
export function idHash(id: string): string {
  return `sha256(erasure_secrets.secret || convert_to(${id}, 'UTF8'))`;
}

/**
 * The rows that no erasure leaves out, and how many one does. `timeOf` gives null for an undated row. A write of
 * users' rows begins here, before it creates any key.
 */
export async function admitRows<Field extends string, Row extends Record<Field, string>>(
  writer: Writer,
  given: readonly Row[],
  userField: Field,
  timeOf: (row: Row) => number | null = () => null,
): Promise<{ rows: readonly Row[]; erased: number }> {
  const ids = given.map((row) => row[userField]);
  await writer.holdOffErasure();
  const erasures = await Erasures.of(writer, ids);
  const rows = erasures.isEmpty
    ? given
    : given.filter((row) => !erasures.leavesOut(row[userField], timeOf(row)));
  return { rows, erased: given.length - rows.length };
}
