import { crc32 } from "node:zlib";
import { WriteChanges } from "../events/changes/write-changes.js";
import { codeOf } from "./explain-failure.js";
import { LOCKS } from "./locks.js";
import { transactionSettings, Transaction, type Connection } from "./transaction.js";

const BUCKETS = 64;

const DEADLOCK = "40P01";
const NOT_UNIQUE = "23505";

/** Two writers may take the same of these keys, as the next free or a reserved one. The later then starts over. */
const CONTESTED_KEYS = /\b(events|users|tracks|contexts|event_names|property_names|property_values)_pkey/;

/** SQL that begins a write. It turns `synchronous_commit` on, or the server could acknowledge a write and then lose it. */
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
  /** Tables that took so many rows that the planner's statistics no longer fit them. */
  readonly grown = new Set<string>();
  /** Whether the version must be raised again after the commit, as it must on Citus: see `Store.echo`. */
  needsEcho = false;
  private readonly heldLocks = new Set<string>();

  constructor(
    connect: () => Promise<Connection>,
    /** How long it waits for a lock; 0 for no limit. */
    private readonly lockSeconds: number,
    readonly changes = new WriteChanges(),
  ) {
    super(connect, beginWriting(lockSeconds));
  }

  /**
   * Keeps out erasures, and other writers that lock these users, until this write ends. It is for rows that are read
   * and written back; events need none. Locks are on buckets of ids, so they also cover users who do not exist yet,
   * and work on Citus. A write that locks all it needs in its first call cannot deadlock on users.
   */
  async lockUsers(ids: Iterable<string> | "everyone"): Promise<void> {
    await this.holdOffErasure();
    const wanted = new Uint8Array(BUCKETS);
    if (ids === "everyone") wanted.fill(1);
    else for (const id of ids) wanted[crc32(id) % BUCKETS] = 1;
    const buckets = [...wanted.keys()].filter((bucket) => wanted[bucket]);
    await this.run(LOCK_BUCKETS, [LOCKS.userBucket, buckets, this.lockSeconds]);
  }

  /** Keeps erasures waiting until this write ends. Call it before looking up a key or an erasure. */
  holdOffErasure(): Promise<void> {
    return this.lock(LOCKS.erasure, "shared");
  }

  /** Keeps an import from reserving keys until this write ends. Call it before creating an id. */
  holdOffReservations(): Promise<void> {
    return this.lock(LOCKS.newIds, "shared");
  }

  /** Waits for every write that may hold a key, and keeps out new ones, so that keys can be deleted. */
  async lockEverything(): Promise<void> {
    await this.lock(LOCKS.importEnding, "alone");
    await this.lock(LOCKS.erasure, "alone");
  }

  override async commit(): Promise<void> {
    const [{ distributed }] = await this.commitAfter<{ distributed: boolean }>(this.changes.sql);
    this.needsEcho = distributed;
  }

  /** Whether this write failed only because another came between. */
  mayRetryAfter(error: unknown): boolean {
    const code = codeOf(error);
    return code === DEADLOCK || (code === NOT_UNIQUE && CONTESTED_KEYS.test((error as Error).message));
  }

  /** Takes one of `LOCKS` until this write ends. */
  async lock(key: number, mode: "shared" | "alone"): Promise<void> {
    const sql = `select pg_advisory_xact_lock${mode === "shared" ? "_shared" : ""}(${key}, 0)`;
    if (this.heldLocks.has(sql)) return;
    this.heldLocks.add(sql);
    await this.run(sql);
  }
}
