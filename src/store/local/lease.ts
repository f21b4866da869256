import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { RepriseError } from "../../runtime/reprise-error.js";
import { LOCKS } from "../db/locks.js";
import { LocalCluster } from "./cluster.js";
import { DiskReserve } from "./disk-reserve.js";

const RETRY_MS = 100;
/** A cluster that is paused must not keep a command from ending. */
const RELEASE_MS = 5000;
const FAILED_STARTS_ALLOWED = 30;

/** Long enough for a stop's checkpoint, or for recovery after a crash. */
const PATIENCE_MS = 600_000;

/**
 * A claim on the local cluster, held as a shared advisory lock. The first command to take one starts the
 * cluster, and the last to give one up stops it.
 */
export class Lease {
  readonly reserve: DiskReserve;
  private readonly cluster: LocalCluster;
  private client: Promise<pg.Client> | undefined;

  constructor(folder: string, name = "postgres") {
    this.cluster = new LocalCluster(folder, name);
    this.reserve = new DiskReserve(join(folder, `${name}.reserve`));
  }

  get url(): string {
    return this.cluster.url;
  }

  /** Returns at once while the lease is held; else attaches, starting the cluster if it is down. */
  async hold(): Promise<void> {
    this.client ??= this.attach().catch((error: unknown) => {
      this.client = undefined;
      throw error;
    });
    await this.client;
  }

  async release(): Promise<void> {
    const client = await this.client?.catch(() => undefined);
    if (!client) return;
    const hangUp = setTimeout(() => client.connection.stream.destroy(), RELEASE_MS);
    const last = await client
      .query<{ won: boolean }>(
        "select pg_advisory_unlock_shared($1, 0) and pg_try_advisory_lock($1, 0) as won",
        [LOCKS.localCluster],
      )
      .then(
        ({ rows }) => rows[0].won,
        () => false,
      );
    clearTimeout(hangUp);
    // The work is done by now. A cluster that dies as it stops must not make the command report a failure.
    if (last) await this.cluster.stop().catch(() => undefined);
    await client.end();
  }

  private async attach(): Promise<pg.Client> {
    await this.cluster.prepare();
    const deadline = Date.now() + PATIENCE_MS;
    for (let failedStarts = 0; ;) {
      try {
        if (!this.cluster.isClaimed()) await this.cluster.start();
        return await this.connect();
      } catch (error) {
        const full = this.reserve.explain(error);
        const starting = error instanceof pg.DatabaseError && error.code === "57P03";
        if (starting ? Date.now() < deadline : ++failedStarts < FAILED_STARTS_ALLOWED) {
          // The pid file may be stale and its number reused after a reboot. PostgreSQL can tell, so try a start anyway.
          if (!starting && failedStarts % 10 === 0) await this.cluster.start().catch(() => undefined);
          await sleep(RETRY_MS);
          continue;
        }
        const message = `${(error as Error).message} ${this.cluster.lastWords()}`.trim();
        throw full ?? new RepriseError("STORE_UNAVAILABLE", message, { cause: error });
      }
    }
  }

  private async connect(): Promise<pg.Client> {
    const client = new pg.Client({ connectionString: this.url, application_name: "reprise lease" });
    let held = false;
    client.on("error", () => {
      if (held) this.client = undefined;
      held = false;
    });
    await client.connect();
    await client.query("select pg_advisory_lock_shared($1, 0)", [LOCKS.localCluster]);
    held = true;
    return client;
  }
}
