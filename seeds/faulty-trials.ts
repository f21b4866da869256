import type { Random } from "../src/runtime/random.js";

/**
 * Four-week experiments on skewed listening, without a log around them. A healthy treatment spares users a fifth
 * of their skips, but for a day's first play. It changes no listen and no active day, so it is as close to
 * deteriorating as a winner can be. The faults:
 *
 * - leavers: the fifth of the treated who skip most leave after a day. Listens fall, and so does the skip rate.
 * - late control: the treatment does nothing, and the control's assignments are logged a week late.
 * - crossed: 60% of the users of a healthy winner are seen in both variants.
 * - rare spend: under 1% of the users of a healthy winner spend, and the treated spend a tenth as much.
 */
export type Fault = "none" | "leavers" | "late control" | "crossed" | "rare spend";

export const DAYS = 28;
const CONTROL_DELAY_DAYS = 7;

/** What a user has done up to the end of some day. */
export interface Totals {
  listens: number;
  skips: number;
  activeDays: number;
}

export interface FaultyUser {
  variant: number;
  inBoth: boolean;
  /** Days since the experiment's start. */
  assignedOn: number;
  /** Over the 28 days before that. */
  before: Totals;
  /** Since assignment, up to the end of each of the experiment's days. */
  after: Totals[];
  spend: number;
}

const PLAYS_A_DAY = 1.5;
const HABIT_DEVIATION = 1;
const ENROLMENT_DAYS = 3;
const SKIP_CHANCE = { least: 0.1, most: 0.6 };
const LEAVERS_SKIP_OVER = 0.5;
const SPENDERS = 0.008;

export function simulateFaultyTrial(random: Random, users: number, fault: Fault): FaultyUser[] {
  return Array.from({ length: users }, () => {
    const variant = Number(random.chance(0.5));
    const isTreated = variant === 1 && fault !== "late control";
    const delay = fault === "late control" && variant === 0 ? CONTROL_DELAY_DAYS : 0;
    const assignedOn = random.below(ENROLMENT_DAYS) + delay;
    const habit = PLAYS_A_DAY * Math.exp(random.normal(-(HABIT_DEVIATION ** 2) / 2, HABIT_DEVIATION));
    const skipChance = SKIP_CHANCE.least + (SKIP_CHANCE.most - SKIP_CHANCE.least) * random.uniform();
    const leaves = isTreated && fault === "leavers" && skipChance > LEAVERS_SKIP_OVER;
    const skipsKept = isTreated && fault !== "leavers" ? 0.8 : 1;

    const live = (isPresent: (day: number) => boolean, kept: number): Totals[] => {
      const totals = { listens: 0, skips: 0, activeDays: 0 };
      return Array.from({ length: DAYS }, (_, day) => {
        const plays = isPresent(day) ? random.poisson(habit) : 0;
        // A day's first play is always kept, so that the treatment costs no active day.
        for (let play = 0; play < plays; play++) {
          if (!random.chance(skipChance)) totals.listens++;
          else if (play === 0 || random.chance(kept)) totals.skips++;
        }
        totals.activeDays += Number(plays > 0);
        return { ...totals };
      });
    };
    const amount = Math.exp(random.normal(4, 0.5)) * (isTreated ? 0.1 : 1);
    return {
      variant,
      inBoth: fault === "crossed" && random.chance(0.6),
      assignedOn,
      before: live(() => true, 1)[DAYS - 1],
      after: live((day) => (leaves ? day === assignedOn : day >= assignedOn), skipsKept),
      spend: fault === "rare spend" && random.chance(SPENDERS) ? amount : 0,
    };
  });
}
