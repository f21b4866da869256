const GOLDEN = (Math.sqrt(5) - 1) / 2;
const GRID_STEPS = 40;
const NARROWINGS = 45;

/** Where `f` is least in `from..to`: the best point of a grid, then golden-section search around it. */
export function minimize(f: (x: number) => number, from: number, to: number): number {
  const step = (to - from) / GRID_STEPS;
  const grid = Array.from({ length: GRID_STEPS + 1 }, (_, i) => f(from + i * step));
  const best = from + step * grid.indexOf(Math.min(...grid));
  let [low, high] = [Math.max(from, best - step), Math.min(to, best + step)];
  for (let narrowing = 0; narrowing < NARROWINGS; narrowing++) {
    const [left, right] = [high - GOLDEN * (high - low), low + GOLDEN * (high - low)];
    if (f(left) <= f(right)) high = right;
    else low = left;
  }
  return (low + high) / 2;
}
