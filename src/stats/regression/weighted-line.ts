export interface Line {
  intercept: number;
  slope: number;
}

/**
 * The weighted least-squares line through the points (x, y[x]), for whole x in `first..last`. A point with no
 * weight is ignored, even if it is NaN. The line is level through a single point, and NaN through none.
 *
 * @example weightedLine([0, 1, 1], [1, 1, 2], 0, 2) // intercept 2/11, slope 5/11
 */
export function weightedLine(
  y: ArrayLike<number>,
  weights: ArrayLike<number>,
  first: number,
  last: number,
): Line {
  // Sums are taken about the heaviest point, so that rounding cannot drown points that weigh far less.
  let origin = first;
  for (let x = first; x <= last; x++) if (weights[x] > weights[origin]) origin = x;
  let total = 0;
  let sumX = 0;
  let sumY = 0;
  let sumXX = 0;
  let sumXY = 0;
  for (let x = first; x <= last; x++) {
    const weight = weights[x];
    if (weight === 0) continue;
    const dx = x - origin;
    const dy = y[x] - y[origin];
    total += weight;
    sumX += weight * dx;
    sumY += weight * dy;
    sumXX += weight * dx * dx;
    sumXY += weight * dx * dy;
  }
  const meanX = sumX / total;
  const meanY = sumY / total;
  const spread = sumXX - meanX * sumX;
  const slope = spread === 0 ? 0 : (sumXY - meanX * sumY) / spread;
  return { intercept: y[origin] + meanY - slope * (origin + meanX), slope };
}
