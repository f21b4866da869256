import { inSlices } from "../../runtime/collections/in-slices.js";
import { inWorker } from "../../runtime/in-worker.js";
import { defineTask } from "../../runtime/task.js";
import { solveRows, type FixedSide } from "../../stats/linear/als.js";

/** What is known of a user. Tracks are a model's columns. */
export interface UserListens {
  /** The tracks listened to, ascending, and the weight of each. */
  liked: number[];
  weights: number[];
  /** Every track played, which is therefore not new. */
  played: number[];
}

export interface Ranked {
  column: number;
  score: number;
}

/** Multiplications. A job under this, a few milliseconds, is done sooner than a thread is woken. */
const WORK_A_TASK = 8_000_000;

/** The `first` best tracks that are new to each user. Ties go to the lowest column. */
export async function rankInWorkers(
  side: FixedSide,
  tastes: UserListens[],
  first: number,
): Promise<Ranked[][]> {
  const liked = tastes.reduce((sum, taste) => sum + taste.liked.length, 0);
  const work = tastes.length * (side.vectors.length + side.factors ** 3) + liked * side.factors ** 2;
  if (work < WORK_A_TASK) return rankEach({ side, tastes, first });
  const tasks = [...inSlices(tastes, Math.ceil((tastes.length * WORK_A_TASK) / work))];
  const ranked = await Promise.all(tasks.map((some) => inWorker(RANK_EACH, { side, tastes: some, first })));
  return ranked.flat();
}

const RANK_EACH = defineTask(import.meta, rankEach);

function rankEach(task: { side: FixedSide; tastes: UserListens[]; first: number }): Ranked[][] {
  return task.tastes.map((taste) =>
    best(task.side, vectorOf(task.side, taste), new Set(taste.played), task.first),
  );
}

/** Columns, by most listeners. */
export function byPopularity(listeners: number[]): number[] {
  return [...listeners.keys()].sort((a, b) => listeners[b] - listeners[a] || a - b);
}

/** The `first` columns of `popular` that are new to the user. */
export function popularFor({ played }: UserListens, popular: number[], first: number): number[] {
  const known = new Set(played);
  return popular
    .slice(0, first + known.size)
    .filter((column) => !known.has(column))
    .slice(0, first);
}

function vectorOf(fixed: FixedSide, taste: UserListens): Float64Array {
  const solved = new Float64Array(fixed.factors);
  const weights = {
    starts: Int32Array.of(0, taste.liked.length),
    columns: new Int32Array(taste.liked),
    values: new Float64Array(taste.weights),
  };
  solveRows({ fixed, weights, from: 0, to: 1, solved });
  return solved;
}

/** One pass over the tracks' vectors, which keeps the best so far in order. */
function best(
  { vectors, factors }: FixedSide,
  user: Float64Array,
  played: Set<number>,
  first: number,
): Ranked[] {
  const top: Ranked[] = [];
  let toBeat = -Infinity;
  for (let column = 0, at = 0; at < vectors.length; column++, at += factors) {
    const score = dotAt(user, vectors, at);
    if (score > toBeat && !played.has(column)) toBeat = insert(top, { column, score }, first);
  }
  return top;
}

/** In four sums, so that one addition need not wait for the last. */
function dotAt(x: Float64Array, y: Float64Array, at: number): number {
  let a = 0;
  let b = 0;
  let c = 0;
  let d = 0;
  let i = 0;
  for (; i + 3 < x.length; i += 4) {
    a += x[i] * y[at + i];
    b += x[i + 1] * y[at + i + 1];
    c += x[i + 2] * y[at + i + 2];
    d += x[i + 3] * y[at + i + 3];
  }
  for (; i < x.length; i++) a += x[i] * y[at + i];
  return a + b + c + d;
}

/** Returns the score that the next must beat to be among the `first`. */
function insert(top: Ranked[], entry: Ranked, first: number): number {
  top.splice(top.findLastIndex(({ score }) => score >= entry.score) + 1, 0, entry);
  if (top.length > first) top.pop();
  return top.length === first ? top[first - 1].score : -Infinity;
}
