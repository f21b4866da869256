import { groupBy } from "../../runtime/collections/group-by.js";
import type { Track } from "../../store/catalog/track.js";
import { SCALES, UNANSWERED, type Question, type Visitor } from "../../store/concerts/visitors.js";
import { compareText } from "../catalog/compare-text.js";
import type { SongPair, Show } from "./show.js";

export interface AnswerTally {
  responses: number;
  counts: number[];
  mean: number | null;
}

export interface Tally {
  respondents: number;
  songs: {
    track: Track;
    predictedRank: number | null;
    liking: AnswerTally;
    personalization: AnswerTally;
  }[];
  pairs: {
    pair: SongPair;
    predictedFirst: number | null;
    predictedSecond: number | null;
    choices: AnswerTally;
  }[];
}

/** What some visitors have answered so far, beside what was predicted for them. */
export function tally({ songs, pairs }: Show, visitors: Visitor[]): Tally {
  const liking = countAnswers(visitors, "liking", songs.length);
  const personalization = countAnswers(visitors, "personalization", songs.length);
  const choices = countAnswers(visitors, "choices", pairs.length);

  const predictions = visitors.map(({ ranks }) => ranks).filter((ranks) => ranks !== null);
  const rankSums = new Float64Array(songs.length);
  const [first, second] = [new Int32Array(pairs.length), new Int32Array(pairs.length)];
  for (const ranks of predictions) {
    for (let place = 0; place < songs.length; place++) rankSums[place] += ranks[place];
    pairs.forEach(({ places }, pair) => {
      if (ranks[places[0]] < ranks[places[1]]) first[pair]++;
      else if (ranks[places[0]] > ranks[places[1]]) second[pair]++;
    });
  }
  const ifPredicted = (figure: number): number | null => (predictions.length > 0 ? figure : null);
  return {
    respondents: visitors.filter(hasAnswered).length,
    songs: songs.map((track, place) => ({
      track,
      predictedRank: ifPredicted(rankSums[place] / predictions.length),
      liking: liking[place],
      personalization: personalization[place],
    })),
    pairs: pairs.map((pair, place) => ({
      pair,
      predictedFirst: ifPredicted(first[place]),
      predictedSecond: ifPredicted(second[place]),
      choices: choices[place],
    })),
  };
}

/** The tally of each group that was stored with the concert, largest first. */
export function groupTallies(
  show: Show,
  visitors: Visitor[],
): { label: string; size: number; tally: () => Tally }[] {
  return [...groupBy(visitors, ({ group }) => group)]
    .map(([label, members]) => ({ label, size: members.length, tally: () => tally(show, members) }))
    .sort((a, b) => b.size - a.size || compareText(a.label, b.label));
}

function hasAnswered({ liking, personalization, choices }: Visitor): boolean {
  return [liking, personalization, choices].some((answers) => answers.some((point) => point !== UNANSWERED));
}

function countAnswers(visitors: Visitor[], question: Question, places: number): AnswerTally[] {
  const tallies = Array.from({ length: places }, () => new Array<number>(SCALES[question]).fill(0));
  for (const { [question]: answers } of visitors) {
    for (let place = 0; place < places; place++)
      if (answers[place] !== UNANSWERED) tallies[place][answers[place] - 1]++;
  }
  return tallies.map((counts) => {
    const responses = counts.reduce((sum, count) => sum + count);
    const points = counts.reduce((sum, count, index) => sum + count * (index + 1));
    return { responses, counts, mean: responses > 0 ? points / responses : null };
  });
}
