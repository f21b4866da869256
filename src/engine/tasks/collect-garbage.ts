import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

// Shared memory is freed only once every thread that saw it has collected its garbage, and V8 does not count that
// memory when it decides to. Left alone, a thread that streams pages would hold on to all of them.

/** V8 starts a collection once ordinary arrays have grown by 64 MB since the last. */
const BALLAST_BYTES = 72 * 2 ** 20;

let collect: (() => void) | undefined;

/** For a worker, whose heap is small, and which has no idle time in which V8 could do it. */
export function collectGarbageNow(): void {
  if (!collect) {
    setFlagsFromString("--expose-gc");
    collect = runInNewContext("gc") as () => void;
  }
  collect();
}

/**
 * For the main thread, which should not pause: a large array makes V8 start a collection in the background. The array
 * takes no real memory, as it is never written to.
 */
export function collectGarbageSoon(): ArrayBuffer {
  return new ArrayBuffer(BALLAST_BYTES);
}
