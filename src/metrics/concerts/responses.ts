import { pairsOf, type Concert } from "../../store/concerts/concert.js";
import { UNANSWERED, type Question, type Visitor } from "../../store/concerts/visitors.js";

/** One visitor's answers to a question, each beside its predictor. */
export interface Responses {
  userKey: number;
  /** A song's predicted rank; for a pair, the first song's less the second's. */
  predictors: number[];
  points: number[];
}

/** The responses of those visitors who have a prediction and have answered. */
export function responsesTo(question: Question, concert: Concert, visitors: Visitor[]): Responses[] {
  const pairs = pairsOf(concert);
  return visitors.flatMap(({ userKey, ranks, [question]: answers }) => {
    if (!ranks) return [];
    const all = question === "choices" ? pairs.map(([a, b]) => ranks[a] - ranks[b]) : ranks;
    const points = answers.filter((point) => point !== UNANSWERED);
    const predictors = all.filter((_, place) => answers[place] !== UNANSWERED);
    return points.length === 0 ? [] : { userKey, predictors, points };
  });
}
