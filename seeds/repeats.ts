import { DAY, WEEK } from "../src/runtime/calendar.js";
import { Random } from "../src/runtime/random.js";
import type { TrackRow } from "../src/store/catalog/rows.js";
import type { EventRow } from "../src/store/events/event-row.js";
import { DROPPING, playUntilDropped, type Dropping } from "./dropping.js";
import { simulateListeners } from "./listeners.js";
import { inventedName } from "./names.js";
import { LOG_START, type Listener, type Simulation, type SimulationOptions } from "./simulation.js";

/**
 * People playing the same tracks again and again, in the proportions of Sguerra, Tran and Hennequin (2022):
 * 125,000 users give about 227,000 histories and 9 million plays of 124 tracks.
 *
 * Planted truths, as probits of the chance of a listen at exposure x:
 * - New releases rise and fall along the study's curve, `STUDY_CURVE`, which peaks at 12, unless the options
 *   stretch it or give another.
 * - Classics, released before 2000, only fall: 0.86 - 0.008 x.
 * - Younger listeners swing more: the terms in x are 1.5 times as large to 21, and half as large from 28.
 * - Users differ in how readily they listen, so the plays of one user are correlated.
 * - The four tracks of one album from 2015, `DROPPED_TRACKS`, are flat at 0.9. People drop them after a skip, the
 *   more readily the later it comes, so the histories that reach play 40 seem to rise. On every other track, how
 *   long a history lasts does not depend on its listens.
 */
export const STUDY_CURVE = { intercept: 0.7952, linear: 0.0048, quadratic: -0.0002 };
const CLASSIC_CURVE = { intercept: 0.86, linear: -0.008, quadratic: 0 };
const FLAT_LEVEL = 0.9;

const TRACKS = 124;
/** The dropped tracks are the last. */
const FIRST_DROPPED = 120;
export const DROPPED_TRACKS = Array.from({ length: TRACKS - FIRST_DROPPED }, (_, index) =>
  trackId(FIRST_DROPPED + index),
);
const CLASSICS = 24;
const TRACKS_AN_ALBUM = 4;
const GENRES = ["pop", "rock", "hip-hop", "electronic", "folk"];

/** The deviation of a user's readiness to listen, beside a play's own noise of 1. */
const USER_DEVIATION = 0.4;

/** A skip is forgiven in the first ten plays, and less and less after them. */
const LOSING_PATIENCE: Dropping = ({ listened, exposure }) =>
  listened ? 0 : Math.min(0.6, Math.max(0, 0.04 * (exposure - 10)));

export const REPEATS_WEEKS = 20;

export interface RepeatsOptions extends SimulationOptions {
  /** Multiplies the rise and fall of new releases. The study's own takes some 100,000 users to see. */
  swing?: number;
  /** The curve of new releases, in place of the study's. */
  newReleases?: typeof STUDY_CURVE;
  /** The chance that a user plays each of `DROPPED_TRACKS`. A false rise takes some 400 histories to see. */
  droppedShare?: number;
}

export function simulateRepeats(options: RepeatsOptions): Simulation {
  const tracks = Array.from({ length: TRACKS }, (_, index) => trackAt(index));
  const popularity = tracks.slice(0, FIRST_DROPPED).map((_, index) => 1 / (8 + ((index * 37) % TRACKS)));
  return {
    tracks,
    *events() {
      const random = new Random(options.seed, 1);
      for (const listener of simulateListeners(options)) {
        const taste = random.normal();
        // Scaled so that the planted curve is the one over all users, not that of the middle user.
        const listens = (planted: number): boolean =>
          planted * Math.hypot(1, USER_DEVIATION) + USER_DEVIATION * taste > random.normal();
        const chosen = new Set(
          Array.from({ length: 1 + random.poisson(0.8) }, () => random.weighted(popularity)),
        );
        for (const index of chosen) {
          const curve = index < CLASSICS ? CLASSIC_CURVE : (options.newReleases ?? STUDY_CURVE);
          const swing = swingOf(listener) * (index < CLASSICS ? 1 : (options.swing ?? 1));
          const outcomes = playUntilDropped(
            random,
            { most: plannedPlays(random), taste, dropping: DROPPING.never },
            (x) => listens(curve.intercept + swing * (curve.linear * x + curve.quadratic * x * x)),
          );
          yield* history(random, listener.id, tracks[index].id, outcomes);
        }
        for (const id of DROPPED_TRACKS.filter(() => random.chance(options.droppedShare ?? 0.01))) {
          const outcomes = playUntilDropped(
            random,
            { most: plannedPlays(random), taste, dropping: LOSING_PATIENCE },
            () => listens(FLAT_LEVEL),
          );
          yield* history(random, listener.id, id, outcomes);
        }
      }
    },
  };
}

function swingOf({ age }: Listener): number {
  return age <= 21 ? 1.5 : age <= 27 ? 1 : 0.5;
}

function trackId(index: number): string {
  return `t${String(index).padStart(3, "0")}`;
}

function trackAt(index: number): TrackRow {
  const album = Math.floor(index / TRACKS_AN_ALBUM);
  const artist = Math.floor(album / 2);
  return {
    id: trackId(index),
    title: inventedName(index),
    artist: `The ${inventedName(300 + artist)}`,
    album: inventedName(200 + album),
    genre: GENRES[artist % GENRES.length],
    releaseDate:
      index < CLASSICS ? `${1975 + 4 * album}-05-01` : index < FIRST_DROPPED ? "2025-01-03" : "2015-09-04",
  };
}

/** Four histories in five reach 40 plays, unless the track is dropped. */
function plannedPlays(random: Random): number {
  return random.chance(0.8) ? 40 + random.below(9) : 5 + random.below(35);
}

function* history(random: Random, userId: string, trackId: string, outcomes: boolean[]): Iterable<EventRow> {
  const home = random.pick(["library", "album", "playlist"]);
  let time = LOG_START + random.uniform() * 9 * WEEK;
  for (let x = 1; x <= outcomes.length && time < LOG_START + REPEATS_WEEKS * WEEK; x++) {
    yield {
      userId,
      trackId,
      timestamp: 1000 * Math.floor(time / 1000),
      name: "play",
      msPlayed: outcomes[x - 1] ? 30_000 + random.below(200_000) : random.below(30_000),
      listened: null,
      context: x === 1 ? random.pick(["release_radar", "search", home]) : home,
    };
    time += 240_000 + random.exponential(1.25 * DAY);
  }
}
