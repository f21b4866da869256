import type { Random } from "../src/runtime/random.js";

/** What someone has just done with a track, when they decide whether to play it again. */
export interface LatestPlay {
  exposure: number;
  listened: boolean;
  /** So far in this history, this play included. */
  skips: number;
  skipsRunning: number;
  /** How much they like the track, in standard deviations from the average listener. */
  taste: number;
}

/** A way of dropping a track: the chance that this play is the last. */
export type Dropping = (play: LatestPlay) => number;

/** Patience is as short as it gets by this play. */
const LATE = 20;

const afterLateSkip: Dropping = ({ listened, exposure }) =>
  listened ? 0 : 0.2 * Math.min(1, exposure / LATE);

const byTaste: Dropping = ({ taste }) => 0.06 / (1 + Math.exp(1.5 * taste + 0.5));

/** The usual reasons for dropping a track: because of a skip, or because of the taste that also causes skips. */
export const DROPPING = {
  never: () => 0,
  afterTwoSkips: ({ skipsRunning }) => (skipsRunning >= 2 ? 0.3 : 0),
  afterLateSkip,
  asSkipsAddUp: ({ listened, skips }) => (listened ? 0 : Math.min(0.5, 0.025 * skips)),
  byTaste,
  afterLateSkipOrByTaste: (play) => 1 - (1 - afterLateSkip(play)) * (1 - byTaste(play)),
} satisfies Record<string, Dropping>;

/** A history's listens (true) and skips, until it is dropped or has `most` plays. */
export function playUntilDropped(
  random: Random,
  { most, taste, dropping }: { most: number; taste: number; dropping: Dropping },
  listens: (exposure: number) => boolean,
): boolean[] {
  const outcomes: boolean[] = [];
  const play: LatestPlay = { exposure: 0, listened: false, skips: 0, skipsRunning: 0, taste };
  do {
    play.listened = listens(++play.exposure);
    play.skips += play.listened ? 0 : 1;
    play.skipsRunning = play.listened ? 0 : play.skipsRunning + 1;
    outcomes.push(play.listened);
  } while (play.exposure < most && !random.chance(dropping(play)));
  return outcomes;
}
