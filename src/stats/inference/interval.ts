/** A 95% interval, unless its maker says otherwise. */
export interface Interval {
  lower: number;
  upper: number;
}

export function around(centre: number, halfWidth: number): Interval {
  return { lower: centre - halfWidth, upper: centre + halfWidth };
}
