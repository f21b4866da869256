import { WEEK } from "../src/runtime/calendar.js";
import { Random } from "../src/runtime/random.js";
import { AUDIO_FEATURES, type AudioFeature, type TrackRow } from "../src/store/catalog/rows.js";
import type { PairChoice, Rating } from "../src/store/concerts/answers.js";
import type { EventRow } from "../src/store/events/event-row.js";
import { simulateListeners } from "./listeners.js";
import { inventedName } from "./names.js";
import { REPEATS_WEEKS } from "./repeats.js";
import { LOG_START, type Simulation, type SimulationOptions } from "./simulation.js";

/**
 * An audience with tastes, the songs that a choir knows, and what the audience says of a concert.
 *
 * Planted truths:
 * - Each genre has its own sound, `SOUNDS`. Visitors come in the four `CIRCLES`, in turn, and each circle
 *   listens to its own two genres 85% of the time.
 * - Every twelfth visitor has heard too little for a taste profile.
 * - Liking and personalization fall by `RANK_SLOPE` points for each predicted rank, as in the study.
 *   Visitors differ in how kindly they rate.
 * - A choice leans towards the second song by `CHOICE_SLOPE` points for each rank that it is ahead.
 * - The ends of the scales flatten those slopes: the ratings' by a few percent, the choices' by a sixth.
 * - No attribute of a visitor matters.
 *
 * The answers are drawn from the predictions, so they show that an effect is recovered, not that there is one.
 */
export const RANK_SLOPE = -0.07;
export const CHOICE_SLOPE = 0.1;

/** The mean of each audio feature, in the order of `AUDIO_FEATURES`. */
const SOUNDS: Record<string, number[]> = {
  classical: [0.9, 0.28, 0.15, 0.2],
  jazz: [0.72, 0.5, 0.3, 0.42],
  folk: [0.7, 0.52, 0.4, 0.55],
  country: [0.45, 0.58, 0.55, 0.62],
  rock: [0.12, 0.45, 0.8, 0.45],
  metal: [0.05, 0.3, 0.92, 0.25],
  pop: [0.22, 0.7, 0.66, 0.65],
  electronic: [0.08, 0.78, 0.8, 0.52],
};
const GENRES = Object.keys(SOUNDS);
const SOUND_DEVIATION = 0.09;

export const CIRCLES = [
  ["pop", "electronic"],
  ["classical", "jazz"],
  ["rock", "metal"],
  ["folk", "country"],
];

export interface ConcertOptions extends SimulationOptions {
  tracksAGenre?: number;
  /** About how many tracks a visitor hears. */
  heard?: number;
  songs?: number;
}

/** `songs` are the ids of the choir's, which no one has heard. */
export function simulateTastes(options: ConcertOptions): Simulation & { songs: string[] } {
  const { tracksAGenre = 500, heard = 200, songs: songCount = 100 } = options;
  const random = new Random(options.seed, 70);
  const catalog = Array.from({ length: GENRES.length * tracksAGenre }, (_, index) =>
    trackAt(random, `m${String(index).padStart(4, "0")}`, index, `${inventedName(400 + (index % 64))} Band`),
  );
  const songs = Array.from({ length: songCount }, (_, index) =>
    trackAt(random, `s${9000 + index}`, 5 * index, "The Harbour Choir"),
  );
  const byGenre = new Map(GENRES.map((name) => [name, catalog.filter(({ genre }) => genre === name)]));
  return {
    tracks: [...catalog, ...songs],
    songs: songs.map(({ id }) => id),
    *events() {
      const random = new Random(options.seed, 71);
      for (const [index, { id }] of simulateListeners(options).entries()) {
        const [main, second] = CIRCLES[index % CIRCLES.length];
        const count = index % 12 === 11 ? 10 : heard * (0.6 + 0.8 * random.uniform());
        for (let draw = 0; draw < count; draw++) {
          const genre = [main, second, random.pick(GENRES)][random.weighted([0.5, 0.3, 0.2])];
          yield* plays(random, id, random.pick(byGenre.get(genre) ?? catalog).id);
        }
      }
    },
  };
}

function trackAt(random: Random, id: string, index: number, artist: string): TrackRow {
  const genre = GENRES[index % GENRES.length];
  const features = AUDIO_FEATURES.map((feature, at): [AudioFeature, number] => {
    const value = Math.min(1, Math.max(0, random.normal(SOUNDS[genre][at], SOUND_DEVIATION)));
    return [feature, Number(value.toFixed(3))];
  });
  return { id, title: inventedName(130 + index), artist, genre, ...Object.fromEntries(features) };
}

function* plays(random: Random, userId: string, trackId: string): Iterable<EventRow> {
  for (let left = 1 + random.poisson(0.5); left > 0; left--) {
    const timestamp = LOG_START + 1000 * random.below((REPEATS_WEEKS * WEEK) / 1000);
    const msPlayed = random.chance(0.9) ? 30_000 + random.below(200_000) : random.below(30_000);
    yield { userId, trackId, timestamp, name: "play", msPlayed, listened: null, context: "library" };
  }
}

/** Visitors answer nine questions in ten. Songs 1 and 2 are a pair, then 3 and 4, and so on. */
export function simulateAnswers(
  program: string[],
  visitors: { id: string; ranks: number[] | null }[],
  seed: number,
): { ratings: Rating[]; choices: PairChoice[] } {
  const random = new Random(seed, 72);
  const point = (mean: number, deviation: number, top: number): number =>
    Math.min(top, Math.max(1, Math.round(random.normal(mean, deviation))));
  const middle = (program.length + 1) / 2;
  const [ratings, choices]: [Rating[], PairChoice[]] = [[], []];
  for (const { id: userId, ranks } of visitors) {
    const kindness = random.normal(0, 0.4);
    const leads = program.map((_, place) => (ranks?.[place] ?? middle) - middle);
    program.forEach((trackId, place) => {
      if (!random.chance(0.9)) return;
      const mean = kindness + RANK_SLOPE * leads[place];
      ratings.push({
        userId,
        trackId,
        liking: point(3.5 + mean, 0.7, 5),
        personalization: point(2.8 + mean, 0.7, 5),
      });
      if (place % 2 === 0) return;
      const lean = CHOICE_SLOPE * (leads[place - 1] - leads[place]);
      choices.push({ userId, pair: (place + 1) / 2, choice: point(2.5 + lean, 0.8, 4) });
    });
  }
  return { ratings, choices };
}
