import type { Headcount } from "../metrics/concerts/headcounts.js";
import type { AnswerTally, Tally } from "../metrics/concerts/tally.js";
import { hasLostVisitor } from "../store/concerts/lost-visitor.js";
import type { Reader } from "../store/reader.js";
import { isTooFew, requireCohort, type Screened } from "./rule.js";

/** Once a visitor has been erased, the tally is hidden for good: its change would be that visitor's answers. */
export async function publicTally(
  reader: Reader,
  concert: number,
  { visitors, visitorsWithoutProfile }: Headcount,
  { respondents, songs, pairs }: Tally,
): Promise<Screened<Tally>> {
  requireCohort(visitors + visitorsWithoutProfile);
  const lost = await hasLostVisitor(reader, concert);
  const isHidden = ({ responses }: AnswerTally): boolean => lost || isTooFew(responses);
  const answers = (tally: AnswerTally): AnswerTally | null => (isHidden(tally) ? null : tally);
  const hidesPredictions = lost || isTooFew(visitors);
  const prediction = (figure: number | null): number | null => (hidesPredictions ? null : figure);

  const shown = {
    respondents: lost ? null : respondents,
    songs: songs.map(({ track, predictedRank, liking, personalization }) => ({
      track,
      predictedRank: prediction(predictedRank),
      liking: answers(liking),
      personalization: answers(personalization),
    })),
    pairs: pairs.map(({ pair, predictedFirst, predictedSecond, choices }) => ({
      pair,
      predictedFirst: prediction(predictedFirst),
      predictedSecond: prediction(predictedSecond),
      choices: answers(choices),
    })),
  };
  const all = [
    ...songs.flatMap(({ liking, personalization }) => [liking, personalization]),
    ...pairs.map(({ choices }) => choices),
  ];
  return hidesPredictions || all.some(isHidden) ? { ...shown, hidden: true } : { respondents, songs, pairs };
}
