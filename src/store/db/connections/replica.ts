import type { Connection } from "../transaction.js";
import { Pool } from "./pool.js";
import { queryOnce } from "./query-once.js";

/** How long a request waits to learn whether the replica can serve it. */
const LONGEST_CHECK_MS = 2000;

/** How long a replica that failed is left alone, so that requests do not each wait for it. */
const REST_MS = 5000;

/** A streaming replica, used only while it has caught up, so that no answer is stale. */
export class Replica {
  private readonly pool: Pool;
  private readonly checkMs: number;
  private restsUntil = 0;

  constructor(url: string, waitMs: number) {
    this.pool = new Pool(url, { waitMs, patient: false });
    this.checkMs = Math.min(LONGEST_CHECK_MS, waitMs / 2);
  }

  /** Null if the replica is down, or has not yet replayed this version of the store. */
  async connectAt(version: number): Promise<Connection | null> {
    if (Date.now() < this.restsUntil) return null;
    let connection: Connection | undefined;
    try {
      connection = await this.pool.connect(this.checkMs);
      const sql = `select version >= ${version} and pg_is_in_recovery() as current from store`;
      if ((await queryOnce<{ current: boolean }>(connection, sql, this.checkMs)).current) return connection;
    } catch {
      this.restsUntil = Date.now() + REST_MS;
    }
    await connection?.runner.release();
    return null;
  }

  close(): Promise<void> {
    return this.pool.close();
  }
}
