import { setImmediate as nextTurn } from "node:timers/promises";

const LONGEST_TURN_MS = 3;

/**
 * Paused loops queue here, and one resumes in each turn of the event loop, so that requests are served between any
 * two.
 */
let lastInLine: Promise<void> = Promise.resolve();

/** A loop that lets the server answer other requests every few milliseconds. */
export async function inTurns<Item>(items: Iterable<Item>, visit: (item: Item) => void): Promise<void> {
  let resumed = performance.now();
  for (const item of items) {
    visit(item);
    if (performance.now() - resumed < LONGEST_TURN_MS) continue;
    await (lastInLine = lastInLine.then(() => nextTurn()));
    resumed = performance.now();
  }
}

/** `map`, in turns. */
export async function mapInTurns<Item, Result>(
  items: readonly Item[],
  map: (item: Item, index: number) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  await inTurns(items, (item) => results.push(map(item, results.length)));
  return results;
}
