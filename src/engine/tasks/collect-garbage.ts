import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

let collect: (() => void) | undefined;

/**
 * Shared memory is freed only once every thread that saw it has collected its garbage, and V8 does not count that
 * memory when it decides to. Left alone, a thread that streams pages would hold on to all of them.
 */
export function collectGarbage(): void {
  if (!collect) {
    setFlagsFromString("--expose-gc");
    collect = runInNewContext("gc") as () => void;
  }
  collect();
}
