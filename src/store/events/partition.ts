/** Those of `items` that are among `others`, and those that are not. Both lists are in the order of `compare`. */
export function partition<Item extends Other, Other>(
  items: Item[],
  others: readonly Other[],
  compare: (a: Other, b: Other) => number,
): [among: Item[], notAmong: Item[]] {
  if (others.length === 0) return [[], items];
  const parts: [Item[], Item[]] = [[], []];
  let at = 0;
  for (const item of items) {
    while (at < others.length && compare(others[at], item) < 0) at++;
    parts[at < others.length && compare(others[at], item) === 0 ? 0 : 1].push(item);
  }
  return parts;
}
