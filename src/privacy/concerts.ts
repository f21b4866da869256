import type { Headcount } from "../metrics/concerts/headcounts.js";
import type { AnswerTally, Tally } from "../metrics/concerts/tally.js";
import { hasLostVisitor } from "../store/concerts/lost-visitor.js";
import type { Reader } from "../store/db/reader.js";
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
  const all = [
    ...songs.flatMap((song) => [song.liking, song.personalization]),
    ...pairs.map(({ choices }) => choices),
  ];
  if (!lost && !all.some(isHidden)) return { respondents, songs, pairs };
  return {
    hidden: true,
    respondents: lost ? null : respondents,
    songs: songs.map(({ track, liking, personalization }) => ({
      track,
      liking: answers(liking),
      personalization: answers(personalization),
    })),
    pairs: pairs.map(({ pair, choices }) => ({ pair, choices: answers(choices) })),
  };
}
