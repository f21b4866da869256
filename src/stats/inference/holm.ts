/**
 * Holm's (1979) step-down adjustment, which bounds the chance of any false finding among all the tests.
 * A NaN is no test, and stays NaN.
 *
 * @example holm([0.01, 0.04, 0.03]) // [0.03, 0.06, 0.06]
 */
export function holm(pValues: number[]): number[] {
  const order = [...pValues.keys()]
    .filter((i) => !Number.isNaN(pValues[i]))
    .sort((i, j) => pValues[i] - pValues[j]);
  const adjusted = [...pValues];
  let highest = 0;
  order.forEach((i, rank) => {
    highest = Math.max(highest, (order.length - rank) * pValues[i]);
    adjusted[i] = Math.min(1, highest);
  });
  return adjusted;
}
