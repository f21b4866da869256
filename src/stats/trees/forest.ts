/** Training rows. `features` has `columns` numbers for each row, where NaN is a missing value. */
export interface FeatureRows {
  features: Float64Array;
  columns: number;
  targets: Float64Array;
}

export const DEPTH = 4;

/** Node i has the children 2i + 1 and 2i + 2. Every tree is full, so a walk needs no test for a leaf. */
export const BRANCHES = (1 << DEPTH) - 1;

/** A threshold that only a missing value can pass. It stands for infinity, which JSON cannot store. */
export const ABOVE_ALL = Number.MAX_VALUE;

/** A branch sends a row right if its feature is above the threshold. One that gains nothing sends all rows left. */
export interface Branch {
  column: number;
  threshold: number;
  missingGoesRight: boolean;
  /** The fall in squared error. */
  gain: number;
  /** The share of its training rows that went right. */
  rightShare: number;
}

export interface Tree {
  branches: Branch[];
  /** What each of the last row's nodes adds to a prediction. */
  leaves: number[];
}

export interface Forest {
  base: number;
  trees: Tree[];
}

/** A forest in arrays, for rows of `columns` features. */
export interface FlatForest {
  base: number;
  columns: number;
  slots: Int32Array;
  thresholds: Float64Array;
  leaves: Float64Array;
}

/** A function that predicts from one row of `columns` features, made for speed. */
export function compile(forest: Forest, columns: number): (row: ArrayLike<number>) => number {
  return predictorOf(flatten(forest, columns));
}

export function flatten({ base, trees }: Forest, columns: number): FlatForest {
  const branches = trees.flatMap((tree) => tree.branches);
  // Four trees are walked side by side, so that the processor can overlap their steps. Trees that predict 0 are added
  // to make a multiple of four.
  const walks = 4 * Math.ceil(trees.length / 4);
  const slots = new Int32Array(walks * BRANCHES);
  const thresholds = new Float64Array(walks * BRANCHES);
  const leaves = new Float64Array(walks * (BRANCHES + 1));
  slots.set(branches.map(({ column, missingGoesRight }) => 2 * column + Number(missingGoesRight)));
  thresholds.set(branches.map(({ threshold }) => threshold));
  leaves.set(trees.flatMap((tree) => tree.leaves));
  return { base, columns, slots, thresholds, leaves };
}

export function predictorOf({
  base,
  columns,
  slots,
  thresholds,
  leaves,
}: FlatForest): (row: ArrayLike<number>) => number {
  // Each feature has two slots, in which a missing value is -Infinity and Infinity. A branch reads the slot that sends
  // missing values its way, and so needs only one comparison.
  const values = new Float64Array(2 * columns);
  return (row) => {
    for (let column = 0; column < columns; column++) {
      const missing = Number.isNaN(row[column]);
      values[2 * column] = missing ? -Infinity : row[column];
      values[2 * column + 1] = missing ? Infinity : row[column];
    }
    return base + sumOfLeaves(values, slots, thresholds, leaves);
  };
}

function sumOfLeaves(
  values: Float64Array,
  slots: Int32Array,
  thresholds: Float64Array,
  leaves: Float64Array,
): number {
  const child = (tree: number, node: number): number =>
    2 * node + 1 + +(values[slots[tree * BRANCHES + node]] > thresholds[tree * BRANCHES + node]);
  const leaf = (tree: number, node: number): number => leaves[tree * (BRANCHES + 1) + node - BRANCHES];
  let sum = 0;
  for (let tree = 0; tree * BRANCHES < slots.length; tree += 4) {
    let a = 0;
    let b = 0;
    let c = 0;
    let d = 0;
    for (let level = 0; level < DEPTH; level++) {
      a = child(tree, a);
      b = child(tree + 1, b);
      c = child(tree + 2, c);
      d = child(tree + 3, d);
    }
    sum += leaf(tree, a) + leaf(tree + 1, b) + leaf(tree + 2, c) + leaf(tree + 3, d);
  }
  return sum;
}
