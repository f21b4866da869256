/** The sum of one field over some items. */
export function sumOf<Field extends string>(items: readonly Record<Field, number>[], field: Field): number {
  return items.reduce((sum, item) => sum + item[field], 0);
}
