import { setTimeout as sleep } from "node:timers/promises";
import pMap from "p-map";
import { Piscina } from "piscina";
import { cancelled } from "../../runtime/reprise-error.js";
import { builtFile } from "../../runtime/thread-registry.js";
import { collectGarbageSoon } from "./collect-garbage.js";
import { perform, WORKER_URL, type InputOf, type Job, type OutputOf, type TaskName } from "./worker.js";

/** How much shared memory may be let go of before the garbage is collected: a share of the budget, within bounds. */
const GARBAGE = { share: 1 / 8, leastBytes: 48 * 2 ** 20, mostBytes: 128 * 2 ** 20 };

/** About how long a collection takes. */
const COLLECTION_MS = 100;

/** The time that copying or counting an event takes, as a share of the time to derive it. */
export const COPYING_COST = 0.08;

/** The threads that do the engine's work, so that the main one goes on serving requests. */
export class Threads {
  /**
   * Settles when the last garbage collection should be over. Background work waits for it, or it would make garbage
   * faster than that is collected.
   */
  collected: Promise<void> = Promise.resolve();
  private pool: Piscina<Job> | undefined;
  private readonly mostGarbage: number;
  private bytesDropped = 0;
  private collections = 0;
  private isStopped = false;

  constructor(
    readonly count: number,
    /** Work on fewer events than this is done on the spot, sooner than a thread could be asked. */
    private readonly fewEvents: number,
    budgetBytes: number,
  ) {
    this.mostGarbage = Math.min(GARBAGE.mostBytes, Math.max(GARBAGE.leastBytes, GARBAGE.share * budgetBytes));
  }

  /** The threads start with their first task. */
  private start(): Piscina<Job> {
    if (this.isStopped) throw cancelled();
    return (this.pool ??= new Piscina({
      filename: builtFile(WORKER_URL),
      minThreads: this.count,
      maxThreads: this.count,
      // A thread then has its next task at hand, and does not wait for the main one to be given it.
      concurrentTasksPerWorker: 2,
    }));
  }

  /** `events` is the size of the whole job, of which this task may be a part. */
  async run<Name extends TaskName>(
    task: Name,
    input: InputOf<Name>,
    events: number,
  ): Promise<OutputOf<Name>> {
    const job = { task, input, collections: this.collections };
    return (await (events < this.fewEvents ? perform(job) : this.start().run(job))) as OutputOf<Name>;
  }

  /** Notes that a block is not kept, or no longer. */
  noteDropped({ byteLength }: SharedArrayBuffer): void {
    if ((this.bytesDropped += byteLength) < this.mostGarbage) return;
    this.bytesDropped = 0;
    this.collections++;
    collectGarbageSoon();
    this.collected = sleep(COLLECTION_MS);
    // A thread collects its garbage before its next task, so each is sent an empty one. An idle thread would otherwise
    // hold on to every block that it has seen.
    for (let thread = 0; this.pool && thread < this.count; thread++)
      this.run("idle", undefined, Infinity).catch(() => undefined);
  }

  /** Calls `work` on each item, a few at a time: enough to keep the threads busy. The results are in the items' order. */
  map<Item, Result>(items: readonly Item[], work: (item: Item) => Promise<Result>): Promise<Result[]> {
    return pMap(items, (item) => work(item), { concurrency: 2 * this.count });
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    await this.pool?.destroy();
  }
}
