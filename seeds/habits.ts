import { DAY, HOUR, WEEK } from "../src/runtime/calendar.js";
import { Random } from "../src/runtime/random.js";
import { sigmoid } from "../src/stats/regression/logistic.js";
import type { TrackRow } from "../src/store/catalog/rows.js";
import type { EventRow } from "../src/store/events/event-row.js";
import { simulateListeners } from "./listeners.js";
import { inventedName } from "./names.js";
import { REPEATS_WEEKS } from "./repeats.js";
import { LOG_START, type Simulation, type SimulationOptions } from "./simulation.js";

/**
 * People who have tastes and daily habits. Each tries some 14 tracks, at any time in the log's 20 weeks.
 *
 * Planted truths:
 * - Tastes: each user has one of 8 genres, which no attribute tells, and finds 80% of their tracks in it.
 * - Habits: a fifth of those tracks are then played daily at the user's own hour, with a break now and then.
 * - The log odds of a listen are 1 for a track of the user's genre, and -0.5 for any other.
 * - They are 1 higher from 20 to 28 hours after the last listen.
 * - They change by -1.2 (B - 0.9)² with familiarity B, the sum over earlier listens of (hours since + 24)^-0.5.
 *   So a daily track peaks after some 11 listens in a row, wears out, and recovers with a rest.
 * - A listen says as much about taste in any cell of the grid: no weighting is planted to win.
 */
export const TASTES = ["ambient", "blues", "disco", "jazz", "metal", "reggae", "soul", "techno"];

const TRIED = 14;
const LOG_END = LOG_START + REPEATS_WEEKS * WEEK;

export interface HabitsOptions extends SimulationOptions {
  /** A multiple of 8. */
  tracks?: number;
}

/** The genre of the listener at this index. */
export function tasteOf(listener: number): string {
  return TASTES[listener % TASTES.length];
}

export function simulateHabits(options: HabitsOptions): Simulation {
  const tracks = Array.from({ length: options.tracks ?? 320 }, (_, index) => trackAt(index));
  const inAGenre = tracks.length / TASTES.length;
  return {
    tracks,
    *events() {
      const random = new Random(options.seed, 6);
      for (const [index, { id: userId }] of simulateListeners(options).entries()) {
        const hour = (6 + 16 * random.uniform()) * HOUR;
        const tried = Array.from({ length: 1 + random.poisson(TRIED) }, () => {
          const genre = random.chance(0.8) ? index % TASTES.length : random.below(TASTES.length);
          // The power makes a genre's first tracks its hits.
          return tracks[genre + TASTES.length * Math.floor(inAGenre * random.uniform() ** 1.5)];
        });
        for (const track of new Set(tried)) {
          const liked = track.genre === tasteOf(index);
          const times = liked && random.chance(0.2) ? dailyTimes(random, hour) : casualTimes(random);
          yield* history(random, { userId, trackId: track.id }, liked, times);
        }
      }
    },
  };
}

function trackAt(index: number): TrackRow {
  const genre = index % TASTES.length;
  const album = genre + TASTES.length * Math.floor(index / (5 * TASTES.length));
  return {
    id: `h${String(index).padStart(3, "0")}`,
    title: inventedName(340 + index),
    artist: `${inventedName(400 + album)} Trio`,
    album: inventedName(130 + album),
    genre: TASTES[genre],
    releaseDate: "2024-06-07",
  };
}

/** Under 40 plays, which keeps these histories out of the default exposure curve. */
function dailyTimes(random: Random, hour: number): number[] {
  let day = random.below(7 * REPEATS_WEEKS);
  return Array.from({ length: 8 + random.below(32) }, () => {
    const time = LOG_START + day * DAY + hour + (random.uniform() - 0.5) * HOUR;
    day += random.chance(0.92) ? 1 : 2 + random.below(20);
    return time;
  });
}

function casualTimes(random: Random): number[] {
  const times = [LOG_START + random.uniform() * (LOG_END - LOG_START)];
  while (times.length < 10 && random.chance(0.5))
    times.push(times[times.length - 1] + 240_000 * 10 ** (4 * random.uniform()));
  return times;
}

function* history(
  random: Random,
  pair: { userId: string; trackId: string },
  liked: boolean,
  times: number[],
): Iterable<EventRow> {
  const listens: number[] = [];
  for (const time of times.filter((planned) => planned < LOG_END)) {
    const hoursSince = listens.map((listen) => (time - listen) / HOUR);
    const familiarity = hoursSince.reduce((sum, hours) => sum + (hours + 24) ** -0.5, 0);
    const habit = Math.abs(hoursSince[hoursSince.length - 1] - 24) < 4 ? 1 : 0;
    const listened = random.chance(sigmoid((liked ? 1 : -0.5) + habit - 1.2 * (familiarity - 0.9) ** 2));
    if (listened) listens.push(time);
    yield {
      ...pair,
      timestamp: 1000 * Math.floor(time / 1000),
      name: "play",
      msPlayed: listened ? 30_000 + random.below(200_000) : random.below(30_000),
      listened: null,
      context: time === times[0] ? "radio" : "library",
    };
  }
}
