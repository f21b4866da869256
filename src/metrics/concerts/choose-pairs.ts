import { defineTask } from "../../runtime/task.js";

export interface PairProblem {
  /** For each song, its audio features. */
  sounds: number[][];
  /** For each group, its share of the visitors and its score of each song. */
  groups: { share: number; scores: number[] }[];
  /** Whether each song is required. There are never more of those than the pairs can hold. */
  required: boolean[];
  count: number;
  minDistance: number;
}

export interface ChosenPair {
  songs: [number, number];
  distance: number;
  split: number;
}

export const CHOOSE_PAIRS = defineTask(import.meta, choosePairs);

/**
 * Takes the pair with the highest split times distance, then the best among the songs that are left, and so
 * on. Required songs are paired first. One that splits the groups with no other song gets the most distant partner.
 */
export function choosePairs(problem: PairProblem): ChosenPair[] {
  const { required, minDistance } = problem;
  const n = required.length;
  const count = Math.min(problem.count, Math.floor(n / 2));
  // A pair that would not be chosen for its own sake gets a merit below 0, which still rises with its distance.
  const merits = new Float64Array(n * n);
  for (let a = 0; a < n; a++) {
    for (let b = a + 1; b < n; b++) {
      const { distance, split } = contrast(problem, a, b);
      merits[a * n + b] =
        split > 0 && distance > 0 && distance >= minDistance ? split * distance : -1 / (1 + distance);
    }
  }

  const chosen: ChosenPair[] = [];
  let free = [...required.keys()];
  while (chosen.length < count) {
    const waiting = free.filter((song) => required[song]).length;
    // How many required songs the next pair must hold, for all of them to get a place.
    const needed = waiting === 2 * (count - chosen.length) ? 2 : Math.min(1, waiting);
    let best = { merit: needed > 0 ? -Infinity : 0, a: -1, b: -1 };
    for (let i = 0; i < free.length; i++) {
      for (let j = i + 1; j < free.length; j++) {
        const [a, b] = [free[i], free[j]];
        const merit = merits[a * n + b];
        if (merit > best.merit && Number(required[a]) + Number(required[b]) >= needed) best = { merit, a, b };
      }
    }
    if (best.a < 0) break;
    chosen.push({ songs: [best.a, best.b], ...contrast(problem, best.a, best.b) });
    free = free.filter((song) => song !== best.a && song !== best.b);
  }
  return chosen;
}

/**
 * A song's pull is the sum of its leads in the groups that prefer it, weighted by those groups' shares. A pair's split
 * is the weaker of its two pulls.
 */
function contrast({ sounds, groups }: PairProblem, a: number, b: number): Omit<ChosenPair, "songs"> {
  let [squares, pullOfA, pullOfB] = [0, 0, 0];
  for (let feature = 0; feature < sounds[a].length; feature++)
    squares += (sounds[a][feature] - sounds[b][feature]) ** 2;
  for (const { share, scores } of groups) {
    const lead = share * (scores[a] - scores[b]);
    if (lead > 0) pullOfA += lead;
    else pullOfB -= lead;
  }
  return { distance: Math.sqrt(squares), split: Math.min(pullOfA, pullOfB) };
}
