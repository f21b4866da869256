import { WEEK } from "../../src/runtime/calendar.js";
import { Random } from "../../src/runtime/random.js";
import type { SurveyRow } from "../../src/store/events/surveys.js";
import { LOG_START, type Simulation, type SimulationOptions } from "../simulation.js";
import { SURFACE } from "../weekly.js";
import { longTailTracks } from "./catalog.js";
import { Listening } from "./listening.js";
import { LONG_TAIL_DAYS, playlistQuality, simulateMembers, type Member } from "./members.js";

export const EXPERIMENT = "ranker";

const MOST_TRACKS = 300_000;
const TRACKS_A_USER = 5;

/** The chance that a member who opens the app daily answers a week's survey. */
const RESPONSE_RATE = 0.15;

export interface LongTail extends Simulation {
  assignments: () => Iterable<{ experiment: string; userId: string; variant: string; assignedAt: number }>;
  surveys: () => Iterable<SurveyRow>;
}

/**
 * A whole service, simulated with the long tails of a live one: a few users and tracks have most of the plays, and
 * most histories are one play long. 60,000 users give about 10 million events on 300,000 tracks in 20 weeks.
 * Events come in time order, and only one day's are held at once.
 *
 * Planted truths:
 * - The appeal of a favourite rises to its 15th play and then falls. How long it lasts does not depend on its listens.
 * - A saved track may become a favourite, so a discovery on the playlist has downstream listens.
 * - Each week's playlist has a hidden quality, which raises its listens and the answer to "this_week".
 * - The variant "treatment" of `EXPERIMENT` raises that quality a little.
 */
export function simulateLongTail(options: SimulationOptions): LongTail {
  const tracks = longTailTracks(Math.min(MOST_TRACKS, TRACKS_A_USER * options.size));
  const members = simulateMembers(options);
  return {
    tracks,
    *events() {
      const random = new Random(options.seed, 12);
      const everyone = members.map((member) => new Listening(member, tracks, random));
      for (let day = 0; day < LONG_TAIL_DAYS; day++)
        yield* everyone.flatMap((listening) => listening.on(day)).sort((a, b) => a.timestamp - b.timestamp);
    },
    *assignments() {
      for (const { id, assignment } of members)
        if (assignment)
          yield {
            experiment: EXPERIMENT,
            userId: id,
            variant: assignment.variant,
            assignedAt: assignment.at,
          };
    },
    *surveys() {
      const random = new Random(options.seed, 13);
      for (const member of members) yield* surveysOf(member, random);
    },
  };
}

function* surveysOf(member: Member, random: Random): Iterable<SurveyRow> {
  for (let week = Math.ceil(member.joins / 7); 7 * week < member.leaves; week++) {
    if (!random.chance(RESPONSE_RATE * member.attendance)) continue;
    const feeling = 3 + 0.8 * playlistQuality(member, week) + member.readiness + random.normal(0, 0.5);
    yield {
      userId: member.id,
      week: LOG_START + week * WEEK,
      surface: SURFACE,
      question: "this_week",
      score: Math.min(5, Math.max(1, Math.round(feeling))),
    };
  }
}
