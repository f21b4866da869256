import { offloaded } from "../../runtime/in-worker.js";
import type { Concert } from "../../store/concerts/concert.js";
import type { Question, Visitor } from "../../store/concerts/visitors.js";
import type { Reader } from "../../store/db/reader.js";
import { meansByPredictor, type MeanAnswer } from "./means-by-predictor.js";
import { readModerator, type EvaluationQuestion } from "./moderator.js";
import { pairPredictions, type PairPredictions } from "./pair-predictions.js";
import { REGRESS, type Regression } from "./regress.js";
import { responsesTo } from "./responses.js";

const FEW_ANSWERS = 20_000;

type Analysis = Regression & { means: () => MeanAnswer[] };

/** Each part is worked out when it is asked for. */
export interface ConcertAssessment extends Record<Question, () => Promise<Analysis>> {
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
  const analyse = async (asked: Question, predictor: string): Promise<Analysis> => {
    const responses = responsesTo(asked, concert, visitors);
    const problem = { responses, predictor, moderator };
    const regression = await offloaded(heavy, REGRESS, problem);
    return { ...regression, means: () => meansByPredictor(responses) };
  };
  return {
    liking: () => analyse("liking", "rank"),
    personalization: () => analyse("personalization", "rank"),
    choices: () => analyse("choices", "rankDifference"),
    pairPredictions: () => pairPredictions(responsesTo("choices", concert, visitors)),
  };
}
