/**
 * Sums w y yᵀ over vectors y, into the lower triangle of a matrix. Vectors wait until there are four, which are then
 * added in one pass over the matrix. Call `flush` after the last.
 */
export class OuterSum {
  private readonly places = new Int32Array(4);
  private readonly weights = new Float64Array(4);
  private waiting = 0;

  constructor(
    private readonly factors: number,
    private readonly vectors: Float64Array,
    private readonly triangle: Float64Array,
  ) {}

  /** Adds the vector that starts at `vectors[at]`. */
  add(at: number, weight: number): void {
    this.places[this.waiting] = at;
    this.weights[this.waiting++] = weight;
    if (this.waiting === 4) this.flush();
  }

  flush(): void {
    if (this.waiting === 0) return;
    const { factors, vectors: y, triangle, places, weights } = this;
    while (this.waiting < 4) weights[this.waiting++] = 0;
    this.waiting = 0;
    const p = places[0];
    const q = places[1];
    const r = places[2];
    const s = places[3];
    for (let i = 0; i < factors; i++) {
      const yp = weights[0] * y[p + i];
      const yq = weights[1] * y[q + i];
      const yr = weights[2] * y[r + i];
      const ys = weights[3] * y[s + i];
      for (let j = 0, row = i * factors; j <= i; j++)
        triangle[row + j] += yp * y[p + j] + yq * y[q + j] + yr * y[r + j] + ys * y[s + j];
    }
  }
}
