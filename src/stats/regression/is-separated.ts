/**
 * Whether a polynomial of this degree separates the successes from the failures, in which case a binary
 * regression on it has no finite maximum (Albert and Anderson, 1984). `points` are in order of x.
 *
 * Such a polynomial needs a root at each point with both outcomes, and one more for each change between
 * successes and failures that those roots do not already account for.
 */
export function isSeparated(points: { successes: number; trials: number }[], degree: number): boolean {
  let roots = 0;
  let expected = 0;
  for (const { successes, trials } of points) {
    const sign = successes === trials ? 1 : successes === 0 ? -1 : 0;
    if (sign === 0 || sign === -expected) roots++;
    expected = sign === 0 ? -expected : sign;
  }
  return roots <= degree;
}
