import { inSlices } from "../../runtime/collections/in-slices.js";
import { inWorker } from "../../runtime/in-worker.js";
import { defineTask } from "../../runtime/task.js";
import { solveRows, type FixedSide } from "../../stats/linear/als.js";

/** What is known of a user. Each track is given by its column in the model. */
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

/** In multiplications: a few milliseconds of work. Less than this is done sooner than a thread would wake. */
const WORK_A_TASK = 8_000_000;

/** The `first` best tracks that are new to each user. Ties go to the lowest column. */
export async function rankInWorkers(
  side: FixedSide,
  users: UserListens[],
  first: number,
): Promise<Ranked[][]> {
  const liked = users.reduce((sum, user) => sum + user.liked.length, 0);
  const work = users.length * (side.vectors.length + side.factors ** 3) + liked * side.factors ** 2;
  if (work < WORK_A_TASK) return rankEach({ side, users, first });
  const tasks = [...inSlices(users, Math.ceil((users.length * WORK_A_TASK) / work))];
  const ranked = await Promise.all(tasks.map((some) => inWorker(RANK_EACH, { side, users: some, first })));
  return ranked.flat();
}

const RANK_EACH = defineTask(import.meta, rankEach);

function rankEach(task: { side: FixedSide; users: UserListens[]; first: number }): Ranked[][] {
  return task.users.map((user) =>
    best(task.side, vectorOf(task.side, user), new Set(user.played), task.first),
  );
}

/** The columns in order of popularity: most listeners first. */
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

function vectorOf(fixed: FixedSide, user: UserListens): Float64Array {
  const solved = new Float64Array(fixed.factors);
  const weights = {
    starts: Int32Array.of(0, user.liked.length),
    columns: new Int32Array(user.liked),
    values: new Float64Array(user.weights),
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

/**
 * As `dot`, but in four sums, so that one addition need not wait for the last. A pass over the tracks takes a quarter
 * longer with one sum, and its scores differ in their last digits.
 */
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

/** Puts an entry in its place, and returns the score that another must now beat to be among the `first`. */
function insert(top: Ranked[], entry: Ranked, first: number): number {
  top.splice(top.findLastIndex(({ score }) => score >= entry.score) + 1, 0, entry);
  if (top.length > first) top.pop();
  return top.length === first ? top[first - 1].score : -Infinity;
}
