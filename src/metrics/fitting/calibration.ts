/** For each bin of held-out rows: the mean prediction, the mean observation, and how many rows and users it has. */
export type Calibration<RowName extends string> = Record<
  "predicted" | "observed" | RowName | "users",
  number
>[];

/** A row is an index into each of the columns. `rowName` is what the model calls its rows, such as "plays". */
export function calibrate<RowName extends string>(
  bins: number[][],
  rowName: RowName,
  columns: Record<"predictions" | "observations" | "users", ArrayLike<number>>,
): Calibration<RowName> {
  return bins.map((bin) => ({
    predicted: meanOf(bin, (row) => columns.predictions[row]),
    observed: meanOf(bin, (row) => columns.observations[row]),
    [rowName]: bin.length,
    users: countUsers(bin, columns.users),
  })) as Calibration<RowName>;
}

export function meanOf(rows: number[], value: (row: number) => number): number {
  return rows.reduce((sum, row) => sum + value(row), 0) / rows.length;
}

/** The distinct users of some rows. */
export function countUsers(rows: number[], userOfRow: ArrayLike<number>): number {
  const users = new Set<number>();
  for (const row of rows) users.add(userOfRow[row]);
  return users.size;
}
