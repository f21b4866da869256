import type { Random } from "../src/runtime/random.js";

export const WEEKS_BEFORE = 8;
export const DAYS_AFTER = 28;

export interface TrialOptions {
  users: number;
  /** The chance of not being in the control. */
  share: number;
  /** The planted effect, as a share of the mean. */
  lift: number;
  /** How many times the usual counts its users have. */
  level?: number;
}

export interface TrialUser {
  variant: number;
  /** Counts in each week before assignment, and on each day after it. */
  before: number[];
  after: number[];
}

/** The mean count a day in the control. */
export const DAILY_MEAN = 0.3;

/** Log-normal habits: the busiest tenth of the users make nearly half of the events. */
const HABIT_DEVIATION = 1.2;
const WEEK_DEVIATION = 0.4;

/** An experiment on one skewed count, without a log around it. Its planted truth is `lift`. */
export function simulateTrial(random: Random, { users, share, lift, level = 1 }: TrialOptions): TrialUser[] {
  const factor = (deviation: number): number => Math.exp(random.normal(-(deviation ** 2) / 2, deviation));
  return Array.from({ length: users }, () => {
    const habit = level * DAILY_MEAN * factor(HABIT_DEVIATION);
    const variant = Number(random.chance(share));
    const before: number[] = [];
    const after: number[] = [];
    for (let week = 0; week < WEEKS_BEFORE; week++)
      before.push(random.poisson(7 * habit * factor(WEEK_DEVIATION)));
    while (after.length < DAYS_AFTER) {
      const rate = habit * factor(WEEK_DEVIATION) * (1 + variant * lift);
      for (let day = 0; day < 7; day++) after.push(random.poisson(rate));
    }
    return { variant, before, after };
  });
}
