import { sharedFloats, sharedIntegers } from "../../runtime/collections/shared-arrays.js";

/** A sparse matrix: row r has the `columns` and `values` from `starts[r]` up to `starts[r + 1]`. */
export interface SparseRows {
  starts: Int32Array;
  columns: Int32Array;
  values: Float64Array;
}

/** Writes a matrix of at most the given size, row by row. */
export class SparseWriter {
  private readonly room: SparseRows;
  private rows = 0;
  private entries = 0;

  constructor(rows: number, entries: number) {
    this.room = allocate(rows, entries);
  }

  add(column: number, value: number): void {
    this.room.columns[this.entries] = column;
    this.room.values[this.entries++] = value;
  }

  endRow(): void {
    this.room.starts[++this.rows] = this.entries;
  }

  finish(): SparseRows {
    return {
      starts: this.room.starts.subarray(0, this.rows + 1),
      columns: this.room.columns.subarray(0, this.entries),
      values: this.room.values.subarray(0, this.entries),
    };
  }
}

export function transpose({ starts, columns, values }: SparseRows, width: number): SparseRows {
  const turned = allocate(width, columns.length);
  for (const column of columns) turned.starts[column + 1]++;
  for (let column = 0; column < width; column++) turned.starts[column + 1] += turned.starts[column];
  const next = turned.starts.slice();
  for (let row = 0; row + 1 < starts.length; row++) {
    for (let entry = starts[row]; entry < starts[row + 1]; entry++) {
      const place = next[columns[entry]]++;
      turned.columns[place] = row;
      turned.values[place] = values[entry];
    }
  }
  return turned;
}

function allocate(rows: number, entries: number): SparseRows {
  return {
    starts: sharedIntegers(rows + 1),
    columns: sharedIntegers(entries),
    values: sharedFloats(entries),
  };
}
