/** Whether a `--map` names its column by position, counting from 1. */
export function isPosition(name: string): boolean {
  return /^[1-9]\d*$/.test(name);
}

/** The name of a column that has none, or that `--map` names by position. */
export function numberedColumn(position: number | string): string {
  return `column ${position}`;
}

/** The position in such a name; undefined for any other name. */
export function positionOf(column: string): string | undefined {
  return /^column (\d+)$/.exec(column)?.[1];
}
