import { offloaded } from "../../runtime/in-worker.js";
import { classification, type Classification } from "../../stats/inference/classification.js";
import type { Concert } from "../../store/concerts/concert.js";
import { type Question, type Visitor, SCALES } from "../../store/concerts/visitors.js";
import type { Reader } from "../../store/db/reader.js";
import { readModerator, type EvaluationQuestion } from "./moderator.js";
import { REGRESS, type Regression } from "./regress.js";
import { responsesTo, type Responses } from "./responses.js";

const FEW_ANSWERS = 20_000;

type ConcertAnalysis = Regression & { means: () => MeanAnswer[] };

/** Each part is worked out when it is asked for. */
export interface ConcertAssessment extends Record<Question, () => Promise<ConcertAnalysis>> {
  pairPredictions: () => PairPredictions | null;
}

/** Whether the frozen ranks predicted what the visitors answered. */
export async function evaluation(
  reader: Reader,
  concert: Concert,
  visitors: Visitor[],
  question: EvaluationQuestion,
): Promise<ConcertAssessment> {
  const moderator = await readModerator(reader, visitors, question);
  const heavy = visitors.length * concert.program.length > FEW_ANSWERS;
  const analyse = async (asked: Question, predictor: string): Promise<ConcertAnalysis> => {
    const responses = responsesTo(asked, concert, visitors);
    const regression = await offloaded(heavy, REGRESS, { responses, predictor, moderator });
    return { ...regression, means: () => meansByPredictor(responses) };
  };
  return {
    liking: () => analyse("liking", "rank"),
    personalization: () => analyse("personalization", "rank"),
    choices: () => analyse("choices", "rankDifference"),
    pairPredictions: () => pairPredictions(responsesTo("choices", concert, visitors)),
  };
}

export interface MeanAnswer {
  predictor: number;
  responses: number;
  mean: number;
}

/** The mean answer at each value of the predictor, in rising order. */
function meansByPredictor(responses: Responses[]): MeanAnswer[] {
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

export interface PairPredictions extends Classification {
  predictedFirst: { choseFirst: number; choseSecond: number };
  predictedSecond: { choseFirst: number; choseSecond: number };
  ties: number;
}

/** How often visitors chose the song that was predicted for them. As in the study, the second is the positive class. */
function pairPredictions(choices: Responses[]): PairPredictions | null {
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
