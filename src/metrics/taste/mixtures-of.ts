import { createHash } from "node:crypto";
import { inSlices } from "../../runtime/collections/in-slices.js";
import { offloaded } from "../../runtime/in-worker.js";
import type { Memory } from "../../runtime/memory.js";
import { FIT_MIXTURES, type Mixtures } from "./fit-mixtures.js";

const LISTENERS_A_TASK = 32;
const MIXTURES_BYTES = 1500;

/** So few are fitted sooner than a worker starts. */
const FEW_LISTENERS = 4;

/** The fits under way, so that requests that come together share them. */
const fitting = new Map<string, Promise<Mixtures>>();

/** Each listener's mixtures. They are kept by a hash of their inputs, so nothing else in the store can outdate them. */
export async function mixturesOf(memory: Memory, listeners: Float64Array[]): Promise<Mixtures[]> {
  const keys = listeners.map(
    (features) => `mixtures ${createHash("sha256").update(features).digest("base64")}`,
  );
  const known = (key: string): Mixtures | Promise<Mixtures> | undefined =>
    (memory.get(key) as Mixtures | undefined) ?? fitting.get(key);
  const missing = new Map(
    keys.flatMap((key, index) => (known(key) ? [] : [[key, listeners[index]] as const])),
  );

  for (const some of inSlices([...missing], LISTENERS_A_TASK)) {
    const inputs = some.map(([, features]) => features);
    const task = offloaded(missing.size > FEW_LISTENERS, FIT_MIXTURES, inputs);
    some.forEach(([key], index) => {
      const kept = task.then((fitted) => {
        memory.set(key, fitted[index], MIXTURES_BYTES);
        return fitted[index];
      });
      fitting.set(
        key,
        kept.finally(() => fitting.delete(key)),
      );
    });
  }
  return Promise.all(keys.map(async (key) => known(key) as Mixtures | Promise<Mixtures>));
}
