import { setTimeout as sleep } from "node:timers/promises";
import { RepriseError } from "../runtime/reprise-error.js";
import type { Reader } from "../store/db/reader.js";
import type { Store } from "../store/db/store.js";
import { readChanges } from "../store/events/changes/read-changes.js";
import { catchUp, catchUpOnSmall } from "./catch-up.js";
import { openSnapshot } from "./open-snapshot.js";
import type { Shelf } from "./pages/shelf.js";
import { bytesIn, type Snapshot } from "./snapshot.js";
import { Threads } from "./tasks/threads.js";
import { keepUp, type Latest } from "./upkeep.js";
import { defaultTuning, type Tuning, type Workshop } from "./workshop.js";

/** Upkeep waits this long, so that the question which made it due is answered first. */
const UPKEEP_DELAY_MS = 100;

const engines = new WeakMap<Store, Engine>();

/** The store's engine, which is made at the first call. `tuning` counts only then. */
export function engineOf(store: Store, tuning: Partial<Tuning> = {}): Engine {
  let engine = engines.get(store);
  if (!engine) engines.set(store, (engine = new Engine(store, { ...defaultTuning(), ...tuning })));
  return engine;
}

/** Keeps the latest snapshot of a store's log, and gives each reader the one at its own version. */
export class Engine implements Latest {
  readonly workshop: Workshop;
  latest: Snapshot | undefined;
  /** Is called when the log has pages that have yet to be loaded, as after an import or a restore. */
  onReload: (() => void) | undefined;
  /** Is told of a fault in the background. Requests do not depend on that work. */
  onFault: (error: unknown) => void = console.error;
  private readonly snapshots = new WeakMap<Reader, Promise<Snapshot>>();
  private isUpkeepDue = false;

  constructor(store: Store, tuning: Tuning) {
    const threads = new Threads(tuning.threads, tuning.fewEvents, store.memory.bytes);
    this.workshop = { store, memory: store.memory, threads, tuning, rereads: 0 };
    store.onClose(() => threads.stop());
  }

  snapshotOf(reader: Reader): Promise<Snapshot> {
    let snapshot = this.snapshots.get(reader);
    if (!snapshot) this.snapshots.set(reader, (snapshot = reader.unlessCancelled(this.find(reader))));
    return snapshot;
  }

  rearrange(change: (latest: Snapshot) => Pick<Snapshot, "pages" | "overlay"> | null): Promise<boolean> {
    return this.inTurn(() => {
      const changed = this.latest && change(this.latest);
      if (this.latest && changed) this.adopt({ ...this.latest, ...changed });
      return Promise.resolve(Boolean(changed));
    });
  }

  /** Does now what would be done in the background. */
  keepUp(): Promise<void> {
    return this.workshop.memory.inTurn("upkeep", () => keepUp(this.workshop, this));
  }

  scheduleUpkeep(): void {
    if (this.isUpkeepDue) return;
    this.isUpkeepDue = true;
    void this.inBackground(async () => {
      await sleep(UPKEEP_DELAY_MS, undefined, { ref: false });
      await this.workshop.memory.inTurn("upkeep", () => {
        this.isUpkeepDue = false;
        return keepUp(this.workshop, this);
      });
    });
  }

  /**
   * Runs work that no request waits for, and returns whether it succeeded. A database that is down or a store that is
   * closing is not passed to `onFault`, since requests report those themselves.
   */
  async inBackground(work: () => Promise<unknown>): Promise<boolean> {
    try {
      await work();
      return true;
    } catch (error) {
      if (!(error instanceof RepriseError) && !this.workshop.store.isClosing) this.onFault(error);
      return false;
    }
  }

  private async find(reader: Reader): Promise<Snapshot> {
    const { version, edition } = await reader.state();
    if (this.latest?.version === version && this.latest.edition === edition) return this.latest;
    return this.inTurn(async () => {
      const near = await this.stepTo(reader);
      if (near) return near;
      // The long work runs on a reader of the engine's own, so that it goes on if the client hangs up.
      await this.workshop.store.read((own) => this.reload(own));
      return (await this.stepTo(reader)) ?? this.forOneReader(await openSnapshot(this.workshop, reader));
    });
  }

  /**
   * The snapshot at the reader's version, if a patch on the latest one gives it quickly; otherwise null. The reader
   * may be older than the latest snapshot or newer.
   */
  private async stepTo(reader: Reader): Promise<Snapshot | null> {
    const { latest, workshop } = this;
    const { version, edition } = await reader.state();
    if (latest?.edition !== edition) return null;
    if (latest.version === version) return latest;
    const isLater = version > latest.version;
    // A reader cannot see the writes that came after it began.
    const changes = await (isLater
      ? readChanges(reader, latest.version, version)
      : workshop.store.read((own) => readChanges(own, version, latest.version)));
    const mostRows = isLater ? workshop.tuning.pageEvents / 4 : Infinity;
    const snapshot = changes && (await catchUpOnSmall(workshop, reader, latest, changes, mostRows));
    return snapshot && (isLater ? this.adopt(snapshot) : this.forOneReader(snapshot));
  }

  private async reload(reader: Reader): Promise<void> {
    const { latest, workshop } = this;
    const { version, edition } = await reader.state();
    const changes = latest?.edition === edition && (await readChanges(reader, latest.version, version));
    if (changes) {
      this.adopt(await catchUp(workshop, reader, latest, changes, true));
    } else {
      // After a restore, even a key may stand for someone else.
      if (latest) workshop.memory.clear();
      this.adopt(await openSnapshot(workshop, reader));
    }
    if (this.latest?.pages.some(({ readAt }) => readAt === undefined)) this.onReload?.();
  }

  private adopt(snapshot: Snapshot): Snapshot {
    if (this.latest) retireAllBut(this.latest, snapshot);
    this.latest = snapshot;
    this.workshop.memory.reserve("overlay", bytesIn(snapshot.overlay));
    this.scheduleUpkeep();
    return snapshot;
  }

  private forOneReader(snapshot: Snapshot): Snapshot {
    if (this.latest) retireAllBut(snapshot, this.latest);
    return snapshot;
  }

  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.workshop.memory.inTurn("latest snapshot", work);
  }
}

function retireAllBut(snapshot: Snapshot, kept: Snapshot): void {
  const shelvesOf = ({ pages, overlay }: Snapshot): readonly Shelf[] =>
    snapshot.pages === kept.pages ? overlay : [...pages, ...overlay];
  const inUse = new Set(shelvesOf(kept));
  for (const shelf of shelvesOf(snapshot)) if (!inUse.has(shelf)) shelf.retire();
}
