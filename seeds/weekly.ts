import { DAY, HOUR, WEEK } from "../src/runtime/calendar.js";
import { Random } from "../src/runtime/random.js";
import type { TrackRow } from "../src/store/catalog/rows.js";
import type { EventRow } from "../src/store/events/event-row.js";
import type { SurveyRow } from "../src/store/events/surveys.js";
import { TASTES, tasteOf } from "./habits.js";
import { simulateListeners } from "./listeners.js";
import { inventedName } from "./names.js";
import { LOG_START, type Simulation, type SimulationOptions } from "./simulation.js";

/**
 * A weekly discovery playlist, after Garcia-Gathright and others (2018). 65,000 users give about 8.5 million
 * events in 12 weeks.
 *
 * Planted truths:
 * - The audience is steady: each week `CHURN` of it leaves for good, and as many join.
 * - A user comes with one of the four `GOALS`: their usual one in four weeks of five.
 * - Users differ widely in how much they listen, so a count says little until it is set against their habit.
 * - Each week's playlist has a hidden quality, which raises listens, saves, views and downstream listens.
 * - The answer to "this_week", 1 to 5, rises with the goal's `mood`, with that quality, and with one loved
 *   track. "overall" is the user's own level and the mean quality so far.
 * - A playlist suits its user: four tracks in five are of their taste, the rest of one other, and none comes twice.
 * - The experiment "ranker" lowers the quality by `DEGRADATION` for the variant "degraded". "aa" changes nothing.
 */
export const SURFACE = "discover_weekly";

/** Plays a week, and the chance that a play is a listen, is kept, leads to a page, or is heard again elsewhere. */
const GOALS = {
  BACKGROUND: { plays: 12, listen: 0.92, keep: 0.01, view: 0.02, again: 0.005, mood: 0.1 },
  NOW_AND_LATER: { plays: 12, listen: 0.6, keep: 0.25, view: 0.04, again: 0.005, mood: 0.4 },
  FIND_FOR_LATER: { plays: 15, listen: 0.12, keep: 0.2, view: 0.03, again: 0.005, mood: -0.7 },
  ENGAGE: { plays: 7, listen: 0.75, keep: 0.08, view: 0.2, again: 0.4, mood: 0.7 },
};
export type PlantedGoal = keyof typeof GOALS;
const GOAL_NAMES = Object.keys(GOALS) as PlantedGoal[];

/** In deviations of a playlist's quality. */
export const DEGRADATION = 1;

const CHURN = 0.04;

const TRACKS = 5000;
const PLAYLIST_LENGTH = 30;
const RESPONSE_RATE = 0.24;

export interface WeeklyOptions extends SimulationOptions {
  weeks: number;
  /** The share of users who are sent surveys. */
  surveyed: number;
}

export interface PlantedUser {
  userId: string;
  events: EventRow[];
  surveys: SurveyRow[];
  /** By week, for the weeks in which the user opened the playlist. */
  goals: Map<number, PlantedGoal>;
  assignments: { experiment: string; userId: string; variant: string; assignedAt: number }[];
}

export function simulateWeekly(options: WeeklyOptions): Simulation & { users: () => Iterable<PlantedUser> } {
  const tracks = Array.from({ length: TRACKS }, (_, index): TrackRow => ({
    id: `d${String(index).padStart(4, "0")}`,
    title: inventedName(7 * index),
    artist: inventedName((index % TASTES.length) + TASTES.length * Math.floor(index / 64)),
    genre: TASTES[index % TASTES.length],
  }));
  function* users(): Iterable<PlantedUser> {
    const random = new Random(options.seed, 2);
    for (const [index, { id }] of simulateListeners(options).entries())
      yield simulateUser(random, { userId: id, taste: tasteOf(index) }, tracks, options);
  }
  return {
    tracks,
    users,
    *events() {
      for (const { events } of users()) yield* events;
    },
  };
}

function simulateUser(
  random: Random,
  { userId, taste }: { userId: string; taste: string },
  tracks: TrackRow[],
  { weeks, surveyed }: WeeklyOptions,
): PlantedUser {
  const usualGoal = random.pick(GOAL_NAMES);
  const appetite = Math.exp(random.normal(0, 0.45));
  const generosity = random.normal(0, 0.25);
  const answers = random.chance(surveyed);
  const joins = random.chance(1 / (1 + CHURN * (weeks - 1))) ? 0 : 1 + random.below(weeks - 1);
  const leaves = joins + Math.ceil(random.exponential(-1 / Math.log(1 - CHURN)));
  // Assignment takes a week and a half, from the middle of the log. Later arrivals are assigned as they join.
  const assignedWeek = Math.max(weeks / 2 + 1.5 * random.uniform(), joins);
  const assignedAt = LOG_START + 1000 * Math.floor((assignedWeek * WEEK) / 1000);
  const degraded = random.chance(0.5);
  const user: PlantedUser = {
    userId,
    events: [],
    surveys: [],
    goals: new Map(),
    assignments: [
      { experiment: "ranker", userId, variant: degraded ? "degraded" : "production", assignedAt },
      { experiment: "aa", userId, variant: random.pick(["control", "copy"]), assignedAt },
    ].filter(() => assignedWeek < leaves),
  };

  const nextTrack = playlistOf(random, taste);
  let qualities = 0;
  for (let week = joins; week < Math.min(leaves, weeks); week++) {
    if (random.chance(0.12)) continue;
    const monday = LOG_START + week * WEEK;
    const opened = monday + random.uniform() * 6.8 * DAY;
    const goal = random.chance(0.8) ? usualGoal : random.pick(GOAL_NAMES);
    const quality = random.normal() - (degraded && opened >= assignedAt ? DEGRADATION : 0);
    const plays = Math.min(
      PLAYLIST_LENGTH,
      1 + random.poisson(appetite * GOALS[goal].plays * Math.exp(0.2 * quality)),
    );
    let mostLove = 0;
    for (let position = 0; position < plays; position++) {
      const track = nextTrack();
      const events = encounter(
        random,
        { userId, trackId: tracks[track].id, time: opened + position * 240_000 },
        goal,
        quality,
      );
      user.events.push(...events.filter(({ timestamp }) => timestamp < LOG_START + weeks * WEEK));
      mostLove = Math.max(mostLove, events.length);
    }
    user.goals.set(week, goal);
    qualities += quality;
    if (!answers || !random.chance(RESPONSE_RATE)) continue;
    const thisWeek = GOALS[goal].mood + 0.45 * quality + 0.15 * Math.min(mostLove, 5);
    for (const [question, feeling] of [
      ["this_week", thisWeek],
      ["overall", 0.6 + qualities / user.goals.size],
    ] as const) {
      const score = Math.min(5, Math.max(1, Math.round(2.8 + generosity + feeling + random.normal(0, 0.45))));
      user.surveys.push({ userId, week: monday, surface: SURFACE, question, score });
    }
  }
  return user;
}

/** Draws the indexes of a user's tracks, with each genre's first tracks as its hits. */
function playlistOf(random: Random, taste: string): () => number {
  const genres = [TASTES.indexOf(taste), random.below(TASTES.length)];
  const heard = new Set<number>();
  return () => {
    const draw = 5 * random.uniform();
    const rank = Math.floor((TRACKS / TASTES.length) * (draw % 1) ** 1.5);
    let track = genres[draw < 4 ? 0 : 1] + TASTES.length * rank;
    if (heard.size === TRACKS) heard.clear();
    while (heard.has(track)) {
      track += TASTES.length;
      if (track >= TRACKS) track = (track + 1) % TASTES.length;
    }
    heard.add(track);
    return track;
  };
}

/** A play on the playlist, and all that it leads to. */
function encounter(
  random: Random,
  { userId, trackId, time }: { userId: string; trackId: string; time: number },
  goal: PlantedGoal,
  quality: number,
): EventRow[] {
  const events: EventRow[] = [];
  const add = (name: string, context: string, later: number, msPlayed: number | null = null): void => {
    events.push({
      userId,
      trackId,
      timestamp: 1000 * Math.floor((time + later) / 1000),
      name,
      msPlayed,
      listened: null,
      context,
    });
  };
  const habits = GOALS[goal];
  const happens = (chance: number): boolean =>
    random.chance(chance / (chance + (1 - chance) * Math.exp(-0.3 * quality)));
  add("play", SURFACE, 0, happens(habits.listen) ? 30_000 + random.below(200_000) : random.below(30_000));
  if (happens(habits.keep)) add(random.chance(0.7) ? "save" : "playlist_add", SURFACE, 20_000);
  if (happens(habits.view)) add(random.chance(0.6) ? "artist_view" : "album_view", "browse", 40_000);
  for (let again = happens(habits.again); again; again = random.chance(0.55)) {
    add("play", "library", HOUR / 2 + random.exponential(DAY / 2), 30_000 + random.below(200_000));
  }
  return events;
}
