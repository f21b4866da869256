import { classification, type Classification } from "../../stats/inference/classification.js";
import { SCALES } from "../../store/concerts/visitors.js";
import type { Responses } from "./responses.js";

interface Chosen {
  choseFirst: number;
  choseSecond: number;
}

export interface PairPredictions extends Classification {
  predictedFirst: Chosen;
  predictedSecond: Chosen;
  ties: number;
}

/** How often the song that was predicted for a visitor was chosen. As in the study, the second song is the positive. */
export function pairPredictions(choices: Responses[]): PairPredictions | null {
  const predictedFirst = { choseFirst: 0, choseSecond: 0 };
  const predictedSecond = { choseFirst: 0, choseSecond: 0 };
  let ties = 0;
  for (const { predictors, points } of choices) {
    predictors.forEach((difference, index) => {
      const chosen = points[index] <= SCALES.choices / 2 ? "choseFirst" : "choseSecond";
      if (difference === 0) ties++;
      else (difference < 0 ? predictedFirst : predictedSecond)[chosen]++;
    });
  }
  if (choices.every(({ predictors }) => predictors.every((difference) => difference === 0))) return null;
  const scores = classification({
    truePositives: predictedSecond.choseSecond,
    falsePositives: predictedSecond.choseFirst,
    falseNegatives: predictedFirst.choseSecond,
    trueNegatives: predictedFirst.choseFirst,
  });
  return { predictedFirst, predictedSecond, ties, ...scores };
}
