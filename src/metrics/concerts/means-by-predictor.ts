import type { Responses } from "./responses.js";

export interface MeanAnswer {
  predictor: number;
  responses: number;
  mean: number;
}

/** The mean answer at each value of the predictor, in rising order. */
export function meansByPredictor(responses: Responses[]): MeanAnswer[] {
  const totals = new Map<number, { count: number; sum: number }>();
  for (const { predictors, points } of responses) {
    predictors.forEach((predictor, index) => {
      let total = totals.get(predictor);
      if (!total) totals.set(predictor, (total = { count: 0, sum: 0 }));
      total.count++;
      total.sum += points[index];
    });
  }
  return [...totals]
    .map(([predictor, { count, sum }]) => ({ predictor, responses: count, mean: sum / count }))
    .sort((a, b) => a.predictor - b.predictor);
}
