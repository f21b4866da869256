import { Matrix } from "ml-matrix";

export interface GroupedRows {
  /**
   * The rows in one array, in order of group. A row is its predictors, a constant among them, and then its response.
   */
  values: Float64Array;
  columns: number;
  /** The number of rows in each group, none of them 0. */
  sizes: number[];
}

/**
 * The sums that a random-intercept regression needs of its rows M. With V = I + θZZ', M'V⁻¹M has two parts:
 * - the products of the rows' differences from their group's mean;
 * - for each group of m rows, the products of its means times m / (1 + mθ).
 * The second part is summed by size in advance, so trying another θ reads no row again.
 */
export class GroupedSums {
  readonly n: number;
  readonly groups: number;
  private readonly within: Float64Array;
  private readonly bySize = new Map<number, { groups: number; products: Float64Array }>();
  private readonly columns: number;

  constructor({ values, columns, sizes }: GroupedRows) {
    this.n = values.length / columns;
    this.groups = sizes.length;
    this.columns = columns;
    this.within = new Float64Array(columns * columns);
    const [means, row] = [new Float64Array(columns), new Float64Array(columns)];
    let start = 0;
    for (const size of sizes) {
      const end = start + size * columns;
      for (let j = 0; j < columns; j++) {
        // Taken about the first row, the mean of a constant is exactly that constant.
        let sum = 0;
        for (let at = start + j; at < end; at += columns) sum += values[at] - values[start + j];
        means[j] = values[start + j] + sum / size;
      }
      for (; start < end; start += columns) {
        for (let j = 0; j < columns; j++) row[j] = values[start + j] - means[j];
        addProducts(this.within, row);
      }
      const same = this.bySize.get(size) ?? { groups: 0, products: new Float64Array(columns * columns) };
      same.groups++;
      addProducts(same.products, means);
      this.bySize.set(size, same);
    }
  }

  variesWithin(column: number): boolean {
    return this.within[column * this.columns + column] > 0;
  }

  /** M'V⁻¹M. */
  weightedProducts(theta: number): Matrix {
    const total = this.within.slice();
    for (const [size, { products }] of this.bySize) {
      for (let at = 0; at < total.length; at++) total[at] += (size / (1 + size * theta)) * products[at];
    }
    return Matrix.from1DArray(this.columns, this.columns, total);
  }

  /** ln|V|. */
  logDeterminant(theta: number): number {
    return [...this.bySize].reduce((sum, [size, { groups }]) => sum + groups * Math.log1p(size * theta), 0);
  }
}

function addProducts(products: Float64Array, row: Float64Array): void {
  for (let i = 0; i < row.length; i++) {
    if (row[i] === 0) continue;
    for (let j = 0; j < row.length; j++) products[i * row.length + j] += row[i] * row[j];
  }
}
