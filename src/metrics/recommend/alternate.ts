import { sharedFloats } from "../../runtime/collections/shared-arrays.js";
import { inWorker } from "../../runtime/in-worker.js";
import { Random } from "../../runtime/random.js";
import { RepriseError } from "../../runtime/reprise-error.js";
import { defineTask } from "../../runtime/task.js";
import { gramOf, solveRows, type FixedSide } from "../../stats/linear/als.js";
import type { SparseRows } from "../../stats/linear/sparse-rows.js";
import type { AlsSettings } from "./settings.js";
import type { TrainingSet } from "./training-set.js";

/** Tracks times factors. At this size a stored model is 270 MB of text. */
const LARGEST_MODEL = 50_000_000;

/** In multiplications. Rows are cut into tasks by this alone, so the sums are the same on any number of threads. */
const WORK_A_TASK = 20_000_000;

/** The standard deviation of the random numbers that the vectors start with. */
const FIRST_DEVIATION = 0.1;

export interface Factorisation {
  tracks: FixedSide;
  /** The loss after each sweep. */
  losses: number[];
}

const RANDOM_START = defineTask(import.meta, randomStart);
const SOLVE_ROWS = defineTask(import.meta, solveRows);

/** Runs ALS. A sweep solves for every user and then for every track, shared out among the worker threads. */
export async function alternate(
  { byUser, byTrack, meanWeight }: Pick<TrainingSet, "byUser" | "byTrack" | "meanWeight">,
  { factors, sweeps, regularization, strength, seed }: AlsSettings,
  onSweep?: () => void,
): Promise<Factorisation> {
  const size = (byTrack.starts.length - 1) * factors;
  if (size > LARGEST_MODEL) {
    throw new RepriseError(
      "LIMIT_EXCEEDED",
      `${size / factors} tracks times ${factors} factors is over ${LARGEST_MODEL}. Ask for fewer factors.`,
    );
  }
  const [userVectors, vectors] = [sharedFloats((byUser.starts.length - 1) * factors), sharedFloats(size)];
  const gram = await inWorker(RANDOM_START, { vectors, factors, seed });
  let tracks: FixedSide = { factors, vectors, gram, regularization, alpha: strength / meanWeight };
  const losses: number[] = [];
  while (losses.length < sweeps) {
    const users = await solveSide(byUser, tracks, userVectors);
    const solved = await solveSide(byTrack, users.side, vectors);
    tracks = solved.side;
    let userSquares = 0;
    for (let i = 0; i < factors; i++) userSquares += users.side.gram[i * factors + i];
    losses.push(solved.loss + regularization * userSquares);
    onSweep?.();
  }
  return { tracks, losses };
}

/** Fills the vectors, and returns their Gram matrix. */
export function randomStart(start: { vectors: Float64Array; factors: number; seed: number }): Float64Array {
  const random = new Random(start.seed);
  for (let i = 0; i < start.vectors.length; i++) start.vectors[i] = random.normal(0, FIRST_DEVIATION);
  return gramOf(start.vectors, start.factors);
}

async function solveSide(
  weights: SparseRows,
  fixed: FixedSide,
  solved: Float64Array,
): Promise<{ side: FixedSide; loss: number }> {
  const parts = await Promise.all(
    shareOutRows(weights, fixed.factors).map((rows) =>
      inWorker(SOLVE_ROWS, { fixed, weights, solved, ...rows }),
    ),
  );
  const gram = fixed.gram.map((_, i) => parts.reduce((sum, part) => sum + part.gram[i], 0));
  return { side: { ...fixed, vectors: solved, gram }, loss: parts.reduce((sum, { loss }) => sum + loss, 0) };
}

/** Runs of rows with about equal work: k²/2 for an entry, and up to k³/6 for a solution. */
function shareOutRows({ starts }: SparseRows, k: number): { from: number; to: number }[] {
  const tasks = [];
  for (let from = 0, to = 1; to < starts.length; to++) {
    const work = ((starts[to] - starts[from] + ((to - from) * k) / 3) * k * k) / 2;
    if (work < WORK_A_TASK && to < starts.length - 1) continue;
    tasks.push({ from, to });
    from = to;
  }
  return tasks;
}
