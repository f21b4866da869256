import { DAY, WEEK } from "../../src/runtime/calendar.js";
import { Random } from "../../src/runtime/random.js";
import { simulateListeners } from "../listeners.js";
import { LOG_START, type SimulationOptions } from "../simulation.js";

export const LONG_TAIL_WEEKS = 20;
export const LONG_TAIL_DAYS = 7 * LONG_TAIL_WEEKS;

const PLATFORMS = { android: 0.45, ios: 0.35, desktop: 0.14, web: 0.06 };

/** Plays a day are log-normal over users. The cap is as many as a person might play. */
const APPETITE = { median: 0.86, deviation: 1.35, most: 150 };

/** The weeks of the log over which the experiment takes in the users who are there. Later ones enter as they join. */
const ENROLMENT = { from: 12, weeks: 3 };

/** What is fixed about one user of the service. */
export interface Member {
  id: string;
  /** They are there on the days of the log in [joins, leaves). */
  joins: number;
  leaves: number;
  /** Their mean number of plays on such a day. */
  appetite: number;
  /** The chance that they come on such a day. A light user comes seldom, and then plays a few tracks. */
  attendance: number;
  /** A day on which they come in any case, so that every user is in the log. */
  sureDay: number;
  /** How readily they listen, as a probit. */
  readiness: number;
  platform: string;
  /** The days that they take to install a new version of the app. */
  updateLag: number;
  /** Null for one who left before their turn. */
  assignment: { variant: "control" | "treatment"; at: number } | null;
  /** Seeds `playlistQuality`. */
  luck: number;
}

/** Half are there at the start. They stay for the log's length on average, so newcomers keep the audience steady. */
export function simulateMembers(options: SimulationOptions): Member[] {
  const random = new Random(options.seed, 11);
  return simulateListeners(options).map(({ id }) => {
    const joins = random.chance(0.5) ? 0 : random.below(LONG_TAIL_DAYS);
    const leaves = Math.min(LONG_TAIL_DAYS, joins + Math.ceil(random.exponential(LONG_TAIL_DAYS)));
    const turn = Math.max(
      Math.floor((ENROLMENT.from + ENROLMENT.weeks * random.uniform()) * WEEK),
      joins * DAY,
    );
    const appetite = Math.min(
      APPETITE.most,
      APPETITE.median * Math.exp(random.normal(0, APPETITE.deviation)),
    );
    return {
      id,
      joins,
      leaves,
      appetite,
      attendance: appetite / (appetite + 5),
      sureDay: joins + random.below(leaves - joins),
      readiness: random.normal(0, 0.4),
      platform: drawPlatform(random),
      updateLag: Math.floor(random.exponential(6)),
      assignment:
        turn < leaves * DAY ? { variant: random.pick(["control", "treatment"]), at: LOG_START + turn } : null,
      luck: random.below(2 ** 31),
    };
  });
}

export function drawPlatform(random: Random): string {
  return Object.keys(PLATFORMS)[random.weighted(Object.values(PLATFORMS))];
}

/** How well a week's playlist suits a member, as a standard normal. The same whenever it is asked for. */
export function playlistQuality({ luck }: Member, week: number): number {
  return new Random(luck, week).normal();
}
