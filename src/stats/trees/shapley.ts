import { countBits } from "../../runtime/collections/bit-strings.js";

/**
 * Each player's share of value(everyone) - value(nobody): their mean gain over all orders of joining
 * (Shapley, 1953). A coalition is a bit mask, and `value` is called once for each.
 */
export function shapley(
  players: number,
  value: (coalition: number) => number,
): { base: number; shares: number[] } {
  const values = Array.from({ length: 2 ** players }, (_, coalition) => value(coalition));
  const shares = Array.from({ length: players }, (_, player) =>
    values.reduce((sum, without, coalition) => {
      if (coalition & (1 << player)) return sum;
      const size = countBits(coalition);
      const weight = (factorial(size) * factorial(players - size - 1)) / factorial(players);
      return sum + weight * (values[coalition | (1 << player)] - without);
    }, 0),
  );
  return { base: values[0], shares };
}

function factorial(n: number): number {
  return n <= 1 ? 1 : n * factorial(n - 1);
}
