import { crc32 } from "node:zlib";
import { WriteChanges } from "./changes/write-changes.js";
import { ActiveDayTally } from "./events/active-days.js";
import { LogTally } from "./events/log-tally.js";
import { LOCKS } from "./locks.js";
import { transactionSettings } from "./transaction-settings.js";
import { Transaction, type Connection } from "./transaction.js";

const BUCKETS = 64;

/** A server that does not wait for its disk would acknowledge writes that it can lose. */
export function beginWriting(lockSeconds: number): string {
  return `
    begin isolation level read committed;
    ${transactionSettings({ lockSeconds })};
    select set_config('synchronous_commit', 'on', true) where current_setting('synchronous_commit') = 'off'`;
}

/** `lock_timeout` applies to each lock afresh, so each bucket is given only what is left of the wait. */
const LOCK_BUCKETS = `
  select case when $3 > 0 then set_config('lock_timeout', greatest(1, round(
           1000 * ($3 - extract(epoch from clock_timestamp() - statement_timestamp()))
         ))::text, true) end,
         pg_advisory_xact_lock($1, bucket)
  from unnest($2::integer[]) as bucket`;

/** The transaction of a write. It gathers what changed, and publishes that as its last step. */
export class Writer extends Transaction {
  readonly tally = new LogTally();
  readonly activeDays = new ActiveDayTally();
  /** Tables that took so many rows that the planner's statistics no longer fit them. */
  readonly grown = new Set<string>();
  /** Whether contexts that are left without events go at the commit. Only for a write that has locked everyone. */
  dropsEmptyContexts = false;
  /** Set by the commit, on a distributed store. */
  needsEcho = false;

  constructor(
    connect: () => Promise<Connection>,
    /** How long it waits for a lock; 0 for no limit. */
    private readonly lockSeconds: number,
    readonly changes = new WriteChanges(),
  ) {
    super(connect, beginWriting(lockSeconds));
  }

  /**
   * Keeps other writers from these users, or from everyone, until this write ends. Locks are on buckets of
   * ids, so they also cover users who do not exist yet, and work on Citus. A write that locks all it needs
   * in its first call cannot deadlock on users.
   */
  async lockUsers(ids: Iterable<string> | "everyone"): Promise<void> {
    const wanted = new Uint8Array(BUCKETS);
    if (ids === "everyone") wanted.fill(1);
    else for (const id of ids) wanted[crc32(id) % BUCKETS] = 1;
    await this.run(LOCK_BUCKETS, [
      LOCKS.userBucket,
      [...wanted.keys()].filter((bucket) => wanted[bucket]),
      this.lockSeconds,
    ]);
  }

  /** Keeps erasures waiting until this write ends. It is for a write that looks up tracks and locks no user. */
  async holdOffErasure(): Promise<void> {
    await this.run("select pg_advisory_xact_lock_shared($1, 0)", [LOCKS.erasure]);
  }

  /** Waits for every write that may hold the key of a track or a context, and keeps out new ones, so that those can be deleted. */
  async lockEverything(): Promise<void> {
    await this.lockUsers("everyone");
    await this.run("select pg_advisory_xact_lock($1, 0)", [LOCKS.erasure]);
  }

  override async commit(): Promise<void> {
    if (this.grown.size > 0) await this.run(`analyze (skip_locked) ${[...this.grown].join(", ")}`);
    const { distributed } = await this.row<{ distributed: boolean }>(this.changes.sql);
    this.needsEcho = distributed;
    await this.tally.save(this);
    if (this.dropsEmptyContexts) await this.run("delete from contexts where events = 0");
    await this.activeDays.save(this);
    await super.commit();
  }
}
