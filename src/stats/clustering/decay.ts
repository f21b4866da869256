const STEPS_A_UNIT = 64;
const FARTHEST = 24;
const TABLE = Float64Array.from({ length: FARTHEST * STEPS_A_UNIT }, (_, step) =>
  Math.exp(-step / STEPS_A_UNIT),
);

/**
 * e^-x for x >= 0, to within 3e-9: a table, and the first four terms of Taylor's series between its entries. With
 * `Math.exp` in its place, fitting the taste profiles of an audience takes 1.6 times as long.
 */
export function decay(x: number): number {
  if (x >= FARTHEST) return 0;
  const step = (x * STEPS_A_UNIT) | 0;
  const rest = x - step / STEPS_A_UNIT;
  return TABLE[step] * (1 - rest * (1 - rest * (1 / 2 - rest * (1 / 6))));
}
