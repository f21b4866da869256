import { dot } from "./dot.js";

/*
 * Cholesky's A = L Lᵀ, for a positive definite A that is stored by rows. Only lower triangles are read. The
 * recommender solves a system for every user and every track, so all is done in place: ml-matrix, which allocates,
 * takes five times as long.
 */

/** Replaces the n by n matrix A with L. */
export function factorise(A: Float64Array, n: number): void {
  for (let i = 0; i < n; i++) {
    const row = i * n;
    let diagonal = A[row + i];
    for (let j = 0; j < i; j++) {
      let sum = A[row + j];
      for (let m = 0, above = j * n; m < j; m++) sum -= A[row + m] * A[above + m];
      const entry = (A[row + j] = sum / A[j * n + j]);
      diagonal -= entry * entry;
    }
    A[row + i] = Math.sqrt(diagonal);
  }
}

/** Replaces b with L⁻¹ b. */
export function forward(L: Float64Array, b: Float64Array): void {
  for (let i = 0, n = b.length; i < n; i++) {
    let rest = b[i];
    for (let j = 0; j < i; j++) rest -= L[i * n + j] * b[j];
    b[i] = rest / L[i * n + i];
  }
}

/** Replaces b with L⁻ᵀ b. */
export function backward(L: Float64Array, b: Float64Array): void {
  for (let n = b.length, i = n - 1; i >= 0; i--) {
    const x = (b[i] /= L[i * n + i]);
    for (let j = 0; j < i; j++) b[j] -= L[i * n + j] * x;
  }
}

/** Replaces A with L, and b with the x of A x = b. Returns bᵀx. */
export function solveSymmetric(A: Float64Array, b: Float64Array): number {
  factorise(A, b.length);
  forward(A, b);
  const product = dot(b, b);
  backward(A, b);
  return product;
}
