import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { codeOf, isLockTimeout } from "../db/explain-failure.js";
import type { Store } from "../db/store.js";
import type { UserWriteReport } from "../db/write-report.js";
import { EventBatch } from "./event-batch.js";
import type { EventRow } from "./event-row.js";
import { addEvents } from "./write-events.js";

/** How long a batch waits for the write before it to end. */
const LONGEST_WAIT_MS = 50;
/** A shared write waits only briefly for a lock: one batch may need a row that an import holds, and the others do not. */
const LONGEST_LOCK_WAIT_SECONDS = 0.25;

/** A larger batch gains nothing from sharing a transaction. */
const MOST_ROWS_JOINED = 1000;

const queues = new WeakMap<Store, Queue>();

/**
 * A live write of events. Most of a small one's cost is its transaction, so the batches that arrive while one is being
 * written share the next. Each is still stored whole or not at all, and gets the report or the error of its own.
 */
export function recordEvents(store: Store, rows: readonly EventRow[]): Promise<UserWriteReport> {
  if (rows.length > MOST_ROWS_JOINED) return writeAlone(store, rows);
  const queue = queues.get(store) ?? new Queue(store);
  queues.set(store, queue);
  return queue.join(rows);
}

async function writeAlone(store: Store, rows: readonly EventRow[]): Promise<UserWriteReport> {
  const batch = EventBatch.of(rows);
  return store.write((writer) => addEvents(writer, batch)).finally(() => batch.close());
}

/** Rolls back a shared write that had duplicates or erased rows, since its report does not say whose they were. */
class NotAllNew extends Error {}

/** Stores the batches if all their events are new, which is usual. Returns false if each must be written alone. */
async function writeTogether(store: Store, batches: (readonly EventRow[])[]): Promise<boolean> {
  let batch: EventBatch | undefined;
  try {
    const joined = (batch = EventBatch.of(batches.flat()));
    await store.write(async (writer) => {
      if ((await addEvents(writer, joined)).stored < joined.size) throw new NotAllNew();
    }, LONGEST_LOCK_WAIT_SECONDS);
    return true;
  } catch (error) {
    if (error instanceof NotAllNew || isLockTimeout(error) || codeOf(error) === "BAD_USER_INPUT")
      return false;
    throw error;
  } finally {
    batch?.close();
  }
}

interface Waiting {
  rows: readonly EventRow[];
  answer: (report: Promise<UserWriteReport>) => void;
}

class Queue {
  private readonly waiting: Waiting[] = [];
  private isWriting = false;

  constructor(private readonly store: Store) {}

  join(rows: readonly EventRow[]): Promise<UserWriteReport> {
    return new Promise((answer) => {
      this.waiting.push({ rows, answer });
      if (!this.isWriting) void this.writeAll();
    });
  }

  private async writeAll(): Promise<void> {
    this.isWriting = true;
    while (this.waiting.length > 0) {
      const group = this.waiting.splice(0);
      const batches = group.map(({ rows }) => rows);
      const together = group.length > 1 && writeTogether(this.store, batches);
      const reports = batches.map(async (rows) =>
        (await together) ? { stored: rows.length, duplicates: 0, erased: 0 } : writeAlone(this.store, rows),
      );
      group.forEach(({ answer }, at) => answer(reports[at]));
      await Promise.race([Promise.allSettled(reports), sleep(LONGEST_WAIT_MS, undefined, { ref: false })]);
      // Let the answers go out first. The requests that were waiting behind them can then join the next write.
      await nextTurn();
    }
    this.isWriting = false;
  }
}
