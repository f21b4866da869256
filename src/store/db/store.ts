import { setTimeout as sleep } from "node:timers/promises";
import { Memory } from "../../runtime/memory.js";
import { RepriseError } from "../../runtime/reprise-error.js";
import { numberSetting } from "../../runtime/settings.js";
import type { WriteChanges } from "../events/changes/write-changes.js";
import { dataFolder } from "../local/data-folder.js";
import { Lease } from "../local/lease.js";
import { announceWaits } from "./connections/announce-waits.js";
import { Pool } from "./connections/pool.js";
import { queryOnce } from "./connections/query-once.js";
import { Replica } from "./connections/replica.js";
import { codeOf, isReadOnly, unavailable } from "./explain-failure.js";
import { ImportWriter } from "./importing/import-writer.js";
import { CLEAR_RESERVATIONS } from "./importing/reservations.js";
import { dropTables, isCurrent, migrate } from "./migrating/migrate.js";
import { turnAwayOldVersions } from "./migrating/old-store.js";
import { Reader, type ReadOptions } from "./reader.js";
import { Transaction, type Connection } from "./transaction.js";
import { beginWriting, Writer } from "./writer.js";

/** A server by its URL, or a private local cluster by its name in a folder. */
export type StoreLocation = { url: string; replicaUrl?: string } | { folder: string; name?: string };

interface StoreOptions {
  /**
   * Whether to wait without limit for a lock or a silent database, as a command does. A server has clients to
   * answer, and gives up after REPRISE_MAX_WAIT_SECONDS.
   */
  patient?: boolean;
  /** Is told the cause whenever such a wait grows long. */
  onWait?: (message: string) => void;
  /** In place of REPRISE_MEMORY_MB. */
  memoryBytes?: number;
}

/** When writes collide, one of them always commits. So a write needs many attempts only if many contend for its rows. */
const MOST_ATTEMPTS = 50;
const PAUSE_MS = 10;
/** A full disk fails a statement or, if it is the write-ahead log that cannot grow, the whole server. */
const DISK_FAILURES = ["DISK_FULL", "STORE_UNAVAILABLE"];

function defaultLocation(): StoreLocation {
  const { DATABASE_URL: url, DATABASE_REPLICA_URL: replicaUrl } = process.env;
  return url ? { url, replicaUrl } : { folder: dataFolder() };
}

/** Connects and migrates, starting the local cluster if that is where the store is. */
export async function openStore(
  location: StoreLocation = defaultLocation(),
  options: StoreOptions = {},
): Promise<Store> {
  const store = new Store(location, options);
  try {
    await store.open();
    return store;
  } catch (error) {
    await store.close();
    if (error instanceof RepriseError) throw error;
    // PostgreSQL's detail names what is in the way of an upgrade, such as someone's view of a table.
    const { message, detail } = error as Error & { detail?: string };
    const reason = [message || codeOf(error), detail && `(${detail})`].filter(Boolean).join(" ");
    throw new RepriseError("STORE_UNAVAILABLE", `Cannot open the store: ${reason}`, { cause: error });
  }
}

export class Store {
  readonly url: string;
  private readonly lease: Lease | undefined;
  private readonly pool: Pool;
  private readonly replica: Replica | undefined;
  readonly memory: Memory;
  private readonly waitSeconds = Math.max(1, numberSetting("REPRISE_MAX_WAIT_SECONDS", 10));
  private readonly endings: (() => Promise<void>)[] = [];
  private closing: Promise<void> | undefined;

  constructor(
    location: StoreLocation,
    private readonly options: StoreOptions = {},
  ) {
    this.memory = new Memory(options.memoryBytes ?? numberSetting("REPRISE_MEMORY_MB", 1024) * 2 ** 20);
    const waitMs = 1000 * this.waitSeconds;
    if ("url" in location) {
      this.url = location.url;
      if (location.replicaUrl) this.replica = new Replica(location.replicaUrl, waitMs);
    } else {
      this.lease = new Lease(location.folder, location.name);
      this.url = this.lease.url;
    }
    this.pool = new Pool(this.url, { waitMs, patient: options.patient ?? false, lease: this.lease });
  }

  async open(): Promise<void> {
    await this.lease?.hold();
    await this.pool.open();
    if (!(await this.read(isCurrent))) await this.changeFormat(migrate);
  }

  /** Throws everything away. Only for the demo's own store. */
  async clear(): Promise<void> {
    await this.changeFormat(async (transaction) => {
      await dropTables(transaction);
      await migrate(transaction);
    });
  }

  /** A view that the caller must close. It takes no connection until it is first used. */
  reader(options: ReadOptions = {}): Reader {
    const { replicaFrom } = options;
    const connect = async (): Promise<Connection> =>
      (replicaFrom === undefined ? null : await this.replica?.connectAt(replicaFrom)) ?? this.connect();
    return new Reader(connect, this, options);
  }

  /** The first row of one quick read on the primary, in one round trip. */
  async peek<Row>(sql: string): Promise<Row> {
    const connection = await this.connect();
    return queryOnce<Row>(connection, sql, connection.quickMs).finally(() => connection.runner.release());
  }

  async read<Result>(work: (reader: Reader) => Promise<Result>, options?: ReadOptions): Promise<Result> {
    const reader = this.reader(options);
    const stopAnnouncing = this.options.patient ? this.announceWaits(reader) : undefined;
    try {
      return await work(reader);
    } finally {
      stopAnnouncing?.();
      await reader.close();
    }
  }

  /** The way to change the store: all of `work` or none. If it collides with another write, `work` runs again. */
  write<Result>(work: (writer: Writer) => Promise<Result>, lockSeconds = this.lockSeconds): Promise<Result> {
    return this.writeWith(() => new Writer(() => this.connect(), lockSeconds), work);
  }

  /** The same for a file, which may take long: see `ImportWriter`. */
  async import<Result>(work: (writer: ImportWriter) => Promise<Result>): Promise<Result> {
    let last: ImportWriter | undefined;
    try {
      return await this.writeWith(
        () => (last = new ImportWriter(() => this.connect(), this.lockSeconds, last)),
        async (writer) => {
          await writer.takeTurn();
          return work(writer);
        },
      );
    } finally {
      await this.tidy(CLEAR_RESERVATIONS);
    }
  }

  /** A write to a cache. It does not raise the version, waits at most a second for a lock, and may be lost in a crash. */
  async cache<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result> {
    this.lease?.reserve.require();
    const begin = `${beginWriting(1)}; set local synchronous_commit = off`;
    const transaction = new Transaction(() => this.connect(), begin);
    return transaction.complete(work);
  }

  get isClosing(): boolean {
    return this.closing !== undefined;
  }

  onClose(ending: () => Promise<void>): void {
    this.endings.push(ending);
  }

  /** Rolls back any write that is under way. */
  close(): Promise<void> {
    return (this.closing ??= (async () => {
      await Promise.all([this.pool.close(), this.replica?.close(), ...this.endings.map((end) => end())]);
      await this.lease?.release();
    })());
  }

  private get lockSeconds(): number {
    return this.options.patient ? 0 : this.waitSeconds;
  }

  private async writeWith<Kind extends Writer, Result>(
    begin: () => Kind,
    work: (writer: Kind) => Promise<Result>,
  ): Promise<Result> {
    this.lease?.reserve.require();
    for (let attempt = 1; ; attempt++) {
      const writer = begin();
      const stopAnnouncing = this.options.patient ? this.announceWaits(writer) : undefined;
      try {
        const result = await work(writer);
        await writer.commit();
        if (writer.needsEcho) await this.echo(writer.changes);
        if (writer.grown.size > 0) await this.tidy(`analyze (skip_locked) ${[...writer.grown].join()}`);
        return result;
      } catch (error) {
        const full = DISK_FAILURES.includes(codeOf(error)) && this.lease?.reserve.explain(error);
        // After a failover the pool still leads to the old primary, while its address leads to the new one.
        if (isReadOnly(error)) this.pool.renew();
        await writer.close();
        if (full) throw full;
        if (!writer.mayRetryAfter(error)) throw error;
        if (attempt === MOST_ATTEMPTS) throw unavailable(error);
        await sleep(Math.random() * attempt * PAUSE_MS);
      } finally {
        stopAnnouncing?.();
      }
    }
  }

  /** Runs housekeeping after a write. Nothing depends on it, so a failure is ignored. */
  private async tidy(sql: string): Promise<void> {
    const transaction = new Transaction(() => this.connect(), beginWriting(this.waitSeconds));
    await transaction.commitAfter(sql).catch(() => transaction.close());
  }

  /**
   * Citus commits on the coordinator first and has no snapshot across shards, so a reader can see a version
   * before its rows. Raising the version again, once they are all there, makes it drop whatever it kept meanwhile.
   */
  private async echo(changes: WriteChanges): Promise<void> {
    const echo = new Writer(() => this.connect(), 0, changes);
    await echo.commit().finally(() => echo.close());
  }

  /** One transaction that waits for its locks without limit, since another process may be migrating. */
  private async changeFormat(work: (transaction: Transaction) => Promise<void>): Promise<void> {
    const transaction = new Transaction(() => this.connect(), beginWriting(0));
    const stopAnnouncing = this.announceWaits(transaction);
    await transaction
      .complete(async () => {
        await work(transaction);
        if (this.lease) await turnAwayOldVersions(transaction);
      })
      .finally(stopAnnouncing);
  }

  private announceWaits(transaction: Transaction): (() => void) | undefined {
    const { onWait } = this.options;
    return onWait && announceWaits(transaction, this.pool, onWait);
  }

  private async connect(): Promise<Connection> {
    if (this.closing) throw new RepriseError("STORE_UNAVAILABLE", "The store is closing.");
    return this.pool.connect();
  }
}
