import { availableParallelism } from "node:os";
import type { Memory } from "../runtime/memory.js";
import { numberSetting } from "../runtime/settings.js";
import type { Store } from "../store/db/store.js";
import type { Threads } from "./tasks/threads.js";

/** How the engine cuts up its work. Tests make the sizes small, to reach every path with a few events. */
export interface Tuning {
  threads: number;
  /** A page holds whole users, until it has this many events. */
  pageEvents: number;
  /** A reducer's task takes whole pages, until it has this many events. */
  taskEvents: number;
  /** Work on fewer events is not given to a thread. */
  fewEvents: number;
  /** A question about up to this many users reads only them, where it would otherwise load or project their pages. */
  fewUsers: number;
}

/** Each thread takes some 30 MB, and the main one cannot keep many more busy. */
const MOST_THREADS_BY_DEFAULT = 8;

export function defaultTuning(): Tuning {
  const threads = numberSetting("REPRISE_THREADS", Math.min(availableParallelism(), MOST_THREADS_BY_DEFAULT));
  return {
    threads: Math.max(1, threads),
    pageEvents: 120_000,
    taskEvents: 1_200_000,
    fewEvents: 20_000,
    fewUsers: 1000,
  };
}

/** What all parts of one store's engine work with. */
export interface Workshop {
  store: Store;
  memory: Memory;
  threads: Threads;
  tuning: Tuning;
  /**
   * How often a page was reloaded at another version than it had before. The log's totals are then counted again:
   * Citus has no snapshot across shards, so such a page may already show a write whose difference has yet to be added.
   */
  rereads: number;
}
