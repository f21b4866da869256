import { isConnectionLost } from "../explain-failure.js";
import { LOCKS } from "../locks.js";
import { type Connection, Transaction } from "../transaction.js";
import { beginWriting, Writer } from "../writer.js";
import { type SilenceLimits, type WatchedImport, watchSilence } from "./watch-silence.js";

/** The limits of a first attempt. Each time that an import is cut off, they become four times as long. */
export const SILENCE_LIMITS: SilenceLimits = { holdingUpMs: 1000, alwaysMs: 600_000 };
const MOST_TIMES_CUT_OFF = 4;

/** An erasure has removed a user or an id that the import's staged rows refer to, so the import must start over. */
export class Overtaken extends Error {}

/**
 * The transaction of an import. Imports take turns, and each has two stages.
 *
 * While it is *staging* it holds nothing that another write needs, however long that takes: it only inserts entries
 * that no live write can collide with, using keys that it has reserved. `holdOffErasure` ends that. From then on it may
 * create and lock rows like any write, and so the server ends it if its process keeps another waiting in silence, as
 * when it is suspended. A far longer silence ends it in either stage. It starts over once that process wakes.
 */
export class ImportWriter extends Writer {
  isStaging = true;
  private timesCutOff: number;
  private readonly startedAt = Date.now();

  constructor(
    private readonly connectAside: () => Promise<Connection>,
    lockSeconds: number,
    previousAttempt?: ImportWriter,
  ) {
    super(connectAside, lockSeconds);
    this.timesCutOff = previousAttempt?.timesCutOff ?? 0;
  }

  /** An import's first step: starts the watch on its silence, and waits for any other import to end. */
  async takeTurn(): Promise<void> {
    const self = await this.row<WatchedImport>("select pg_backend_pid() as backend, now()::text as began");
    const watcher = new Transaction(this.connectAside, beginWriting(0));
    // The watcher must have its connection before the import goes on. A failure to get one fails the import.
    await watcher.run("select").catch(async (error: unknown) => {
      await watcher.close();
      throw error;
    });
    // The watcher ends by itself when this transaction does. If it fails sooner, the import goes on unwatched.
    watcher.commitAfter(watchSilence(self, this.silenceLimits)).catch(() => watcher.close());
    await this.lock(LOCKS.importing, "alone");
  }

  /** Runs statements without parameters on another connection, and commits them there at once. */
  async commitAside(sql: string): Promise<void> {
    const aside = new Transaction(this.connectAside, beginWriting(0));
    await aside.commitAfter(sql).finally(() => aside.close());
  }

  override async holdOffErasure(): Promise<void> {
    this.isStaging = false;
    await this.lock(LOCKS.importEnding, "alone");
  }

  /** Only imports reserve keys and no other is running, so this needs only to end the staging. */
  override holdOffReservations(): Promise<void> {
    return this.holdOffErasure();
  }

  override async lockEverything(): Promise<void> {
    await this.holdOffErasure();
    await super.lockEverything();
  }

  /** The driver does not always learn why the server hung up, so any lost connection may be the watcher's doing. */
  override mayRetryAfter(error: unknown): boolean {
    const mayBeCutOff = !this.isStaging || Date.now() - this.startedAt > this.silenceLimits.alwaysMs;
    if (mayBeCutOff && isConnectionLost(error)) return ++this.timesCutOff <= MOST_TIMES_CUT_OFF;
    return error instanceof Overtaken || super.mayRetryAfter(error);
  }

  private get silenceLimits(): SilenceLimits {
    const factor = 4 ** this.timesCutOff;
    return { holdingUpMs: factor * SILENCE_LIMITS.holdingUpMs, alwaysMs: factor * SILENCE_LIMITS.alwaysMs };
  }
}
