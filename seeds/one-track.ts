import type { Random } from "../src/runtime/random.js";
import { playUntilDropped, type Dropping } from "./dropping.js";

/**
 * Many people's histories of one track, for counting how often a curve's shape is wrong.
 *
 * Planted truths: the log odds of a listen at exposure x are 1, plus the listener's taste, which is standard
 * normal, plus one of `TRUTHS`. Dropping the track ends a history, and changes nobody's interest.
 */
export const TRUTHS = {
  /** 70% of plays are listens. */
  flat: () => 0,
  /** From 70% to 76% at play 40. */
  rising: (x) => 0.01 * x,
  /** From 70% at play 2 to 74% at play 15, and down to 59% at play 40. */
  peaked: (x) => 0.25 - 0.0013 * (x - 15) ** 2,
} satisfies Record<string, (exposure: number) => number>;

export interface OneTrackOptions {
  histories: number;
  truth: (exposure: number) => number;
  dropping: Dropping;
}

const MOST_PLAYS = 40;

/** Each history's listens (true) and skips. Each is another user's. */
export function simulateOneTrack(
  random: Random,
  { histories, truth, dropping }: OneTrackOptions,
): boolean[][] {
  const oddsAt = Array.from({ length: MOST_PLAYS + 1 }, (_, x) => Math.exp(1 + truth(x)));
  return Array.from({ length: histories }, () => {
    const taste = random.normal();
    const liking = Math.exp(taste);
    return playUntilDropped(random, { most: MOST_PLAYS, taste, dropping }, (x) =>
      random.chance(1 - 1 / (1 + liking * oddsAt[x])),
    );
  });
}
