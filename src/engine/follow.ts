import { setTimeout as sleep } from "node:timers/promises";
import type { Engine } from "./engine.js";
import { eventsIn } from "./snapshot.js";

const SHORTEST_REST_MS = 2000;

/**
 * The pause after catching up is this many times the time that it took, so that little processor time is taken from
 * the writes.
 */
const REST_FOR_WORK = 20;

/**
 * Catches up on writes now and then until the store closes, so that a question after a quiet hour finds little to do.
 * A log of under one page is skipped, since it is read afresh just as quickly.
 */
export async function follow(engine: Engine): Promise<void> {
  const { store, tuning } = engine.workshop;
  for (let worked = 0; !store.isClosing;) {
    await sleep(Math.max(SHORTEST_REST_MS, REST_FOR_WORK * worked), undefined, { ref: false });
    const began = performance.now();
    if (eventsIn(engine.latest?.pages ?? []) >= tuning.pageEvents)
      await engine.inBackground(() => store.read((reader) => engine.snapshotOf(reader)));
    worked = performance.now() - began;
  }
}
