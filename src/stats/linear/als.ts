import { backward, factorise, forward, solveSymmetric } from "./cholesky.js";
import { dot } from "./dot.js";
import { OuterSum } from "./outer-sum.js";
import type { SparseRows } from "./sparse-rows.js";

/**
 * Alternating least squares for implicit feedback (Hu, Koren and Volinsky, 2008) minimises
 *
 *   Σ c (p - x·y)² + λ (Σ |x|² + Σ |y|²)
 *
 * over every user x and item y. Where the sparse matrix has a weight w, p = 1 and c = 1 + α w; elsewhere
 * p = 0 and c = 1. With one side fixed, each vector of the other has an exact solution.
 */
export interface FixedSide {
  /** The length of a vector. */
  factors: number;
  /** The vectors, end to end. */
  vectors: Float64Array;
  /** YᵀY, in its lower triangle. */
  gram: Float64Array;
  alpha: number;
  regularization: number;
}

export interface RowsToSolve {
  fixed: FixedSide;
  weights: SparseRows;
  from: number;
  to: number;
  /** Receives each row's vector, at the row's own place. */
  solved: Float64Array;
}

/**
 * x = (YᵀY + Yᵀ(C - I)Y + λI)⁻¹ YᵀCp for each of the rows. Returns their part of the loss, which at that
 * minimum is Σ cp - xᵀYᵀCp, and their part of XᵀX.
 */
export function solveRows({ fixed, weights, from, to, solved }: RowsToSolve): {
  loss: number;
  gram: Float64Array;
} {
  const { factors } = fixed;
  const solver = new RowSolver(fixed, weights);
  let loss = 0;
  for (let row = from; row < to; row++) {
    const [start, end] = [weights.starts[row], weights.starts[row + 1]];
    if (start === end) continue;
    loss += end - start <= factors / 3 ? solver.solveShort(start, end) : solver.solveLong(start, end);
    solved.set(solver.x, row * factors);
  }
  return { loss, gram: gramOf(solved.subarray(from * factors, to * factors), factors) };
}

/** YᵀY, in its lower triangle. */
export function gramOf(vectors: Float64Array, factors: number): Float64Array {
  const gram = new Float64Array(factors * factors);
  const sum = new OuterSum(factors, vectors, gram);
  for (let at = 0; at < vectors.length; at += factors) sum.add(at, 1);
  sum.flush();
  return gram;
}

/**
 * Solves for one row, whose entries run from `start` up to `end`. Both methods leave the same vector in `x` and return
 * the row's loss; which is quicker depends on the number of entries.
 */
class RowSolver {
  readonly x: Float64Array;
  /** YᵀY + λI, and its Cholesky factor. */
  private readonly base: Float64Array;
  private readonly L: Float64Array;
  private readonly A: Float64Array;
  private readonly sum: OuterSum;
  private readonly u: Float64Array[];
  /** Room for a right-hand side of each length. */
  private readonly sides: Float64Array[];

  constructor(
    private readonly fixed: FixedSide,
    private readonly weights: SparseRows,
  ) {
    const { factors } = fixed;
    this.x = new Float64Array(factors);
    this.base = fixed.gram.slice();
    for (let i = 0; i < factors; i++) this.base[i * factors + i] += fixed.regularization;
    this.L = this.base.slice();
    factorise(this.L, factors);
    this.A = new Float64Array(factors * factors);
    this.sum = new OuterSum(factors, fixed.vectors, this.A);
    this.u = Array.from({ length: factors / 3 }, () => new Float64Array(factors));
    this.sides = this.u.map((_, index) => new Float64Array(index + 1));
  }

  /** For a row with many entries: the normal equations, one for each factor. */
  solveLong(start: number, end: number): number {
    const { x, A, sum } = this;
    const { factors, vectors, alpha } = this.fixed;
    const { columns, values } = this.weights;
    let loss = 0;
    A.set(this.base);
    x.fill(0);
    for (let entry = start; entry < end; entry++) {
      const at = columns[entry] * factors;
      const confidence = 1 + alpha * values[entry];
      sum.add(at, confidence - 1);
      for (let i = 0; i < factors; i++) x[i] += confidence * vectors[at + i];
      loss += confidence;
    }
    sum.flush();
    return loss - solveSymmetric(A, x);
  }

  /**
   * For a row with few entries, as most tracks have: one equation for each entry, by Woodbury's identity.
   * With u = L⁻¹y and D = C - I, it solves (D⁻¹ + UUᵀ) a = D⁻¹c, and then x = L⁻ᵀUᵀa.
   * The loss is Σ c (1 - x·y) = Σ c (a - 1) / d.
   */
  solveShort(start: number, end: number): number {
    const { x, A, L, u } = this;
    const { factors, vectors, alpha } = this.fixed;
    const { columns, values } = this.weights;
    const n = end - start;
    const a = this.sides[n - 1];
    for (let j = 0; j < n; j++) {
      for (let i = 0, at = columns[start + j] * factors; i < factors; i++) u[j][i] = vectors[at + i];
      forward(L, u[j]);
      for (let m = 0; m <= j; m++) A[j * n + m] = dot(u[j], u[m]);
      const inverse = 1 / (alpha * values[start + j]);
      A[j * n + j] += inverse;
      a[j] = 1 + inverse;
    }
    solveSymmetric(A, a);
    let loss = 0;
    x.fill(0);
    for (let j = 0; j < n; j++) {
      for (let i = 0; i < factors; i++) x[i] += a[j] * u[j][i];
      loss += (a[j] - 1) * (1 + 1 / (alpha * values[start + j]));
    }
    backward(L, x);
    return loss;
  }
}
